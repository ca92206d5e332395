package dev.silt.table.storage.object;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The bytes of one request, kept as they were written, so that no large array is made or grown. */
public final class Body {
    private final List<byte[]> pieces = new ArrayList<>();
    private int size;

    Body() {}

    static Body of(byte[] bytes) {
        Body body = new Body();
        body.add(bytes);
        return body;
    }

    void add(byte[] piece) {
        pieces.add(piece);
        size += piece.length;
    }

    /** The number of bytes. */
    public int size() {
        return size;
    }

    /** A new stream of the bytes. */
    public InputStream stream() {
        return new SequenceInputStream(Collections.enumeration(
                pieces.stream().map(ByteArrayInputStream::new).toList()));
    }

    /** New views of the bytes, in order. */
    public List<ByteBuffer> buffers() {
        return pieces.stream().map(ByteBuffer::wrap).toList();
    }
}
