package dev.silt.columnar.parquet.read;

import dev.silt.columnar.io.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** An input file in memory that counts its requests. */
public final class BytesFile implements InputFile {
    private final byte[] bytes;
    final AtomicInteger requests = new AtomicInteger();
    final AtomicInteger largestRequest = new AtomicInteger();
    volatile boolean closed;

    public BytesFile(byte[] bytes) {
        this.bytes = bytes;
    }

    static BytesFile of(Path path) throws IOException {
        return new BytesFile(Files.readAllBytes(path));
    }

    @Override
    public String location() {
        return "data.parquet";
    }

    @Override
    public long length() {
        return bytes.length;
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) throws IOException {
        if (closed || position + length > bytes.length) {
            throw new EOFException();
        }
        requests.incrementAndGet();
        largestRequest.accumulateAndGet(length, Math::max);
        System.arraycopy(bytes, (int) position, into, offset, length);
    }

    @Override
    public void close() {
        closed = true;
    }
}
