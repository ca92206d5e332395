package dev.silt.aws.s3;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import software.amazon.awssdk.core.sync.RequestBody;

/** The bytes of one upload, kept as they were written, so that no large array is made or grown. */
final class Body {
    private final List<byte[]> pieces = new ArrayList<>();
    private int size;

    static Body of(byte[] bytes) {
        Body body = new Body();
        body.add(bytes);
        return body;
    }

    void add(byte[] piece) {
        pieces.add(piece);
        size += piece.length;
    }

    int size() {
        return size;
    }

    RequestBody request() {
        return RequestBody.fromContentProvider(this::stream, size, "application/octet-stream");
    }

    private InputStream stream() {
        return new SequenceInputStream(Collections.enumeration(
                pieces.stream().map(ByteArrayInputStream::new).toList()));
    }
}
