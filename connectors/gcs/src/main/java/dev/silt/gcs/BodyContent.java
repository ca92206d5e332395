package dev.silt.gcs;

import com.google.api.client.http.AbstractInputStreamContent;
import dev.silt.table.storage.object.Body;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.CRC32C;

/** A body in the form that Google's client sends. */
final class BodyContent extends AbstractInputStreamContent {
    private final Body body;

    BodyContent(Body body) {
        super("application/octet-stream");
        this.body = body;
    }

    /** Adds a body to a running CRC32C, and returns the checksum so far in Base64, as GCS takes it. */
    static String checksum(CRC32C crc, Body body) {
        body.buffers().forEach(crc::update);
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(Integer.BYTES)
                        .putInt((int) crc.getValue())
                        .array());
    }

    @Override
    public InputStream getInputStream() {
        return body.stream();
    }

    /** Writes each buffer directly. The inherited method would copy the bytes through a small buffer. */
    @Override
    public void writeTo(OutputStream out) throws IOException {
        for (ByteBuffer piece : body.buffers()) {
            out.write(piece.array(), piece.arrayOffset(), piece.remaining());
        }
        out.flush();
    }

    @Override
    public long getLength() {
        return body.size();
    }

    @Override
    public boolean retrySupported() {
        return true;
    }
}
