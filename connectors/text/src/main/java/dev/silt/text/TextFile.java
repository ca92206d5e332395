package dev.silt.text;

import dev.silt.columnar.SiltException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file or stream of text, gzipped or not. */
record TextFile(String name, @Nullable Path path, @Nullable InputStream stream) {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    static TextFile of(Path path) {
        return new TextFile(path.toString(), path, null);
    }

    static TextFile of(InputStream stream, String name) {
        return new TextFile(name, null, stream);
    }

    /** The size in bytes, or -1 for a stream or pipe, which can be read only once. */
    long size() {
        try {
            return path == null || (Files.exists(path) && !Files.isRegularFile(path)) ? -1 : Files.size(path);
        } catch (IOException e) {
            throw SiltException.io("read " + name, e);
        }
    }

    /** The uncompressed bytes. The bytes taken from the file are added to {@code bytesRead}. */
    InputStream open(AtomicLong bytesRead) throws IOException {
        InputStream raw = path == null ? Objects.requireNonNull(stream) : Files.newInputStream(path);
        try {
            PushbackInputStream in = new PushbackInputStream(new Counted(raw, bytesRead), 2);
            byte[] magic = in.readNBytes(2);
            in.unread(magic);
            boolean gzipped = Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b});
            return gzipped ? new GZIPInputStream(in, GZIP_BUFFER_BYTES) : in;
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    private static final class Counted extends FilterInputStream {
        private final AtomicLong bytesRead;

        Counted(InputStream in, AtomicLong bytesRead) {
            super(in);
            this.bytesRead = bytesRead;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            bytesRead.addAndGet(Math.max(0, count));
            return count;
        }

        // GZIPInputStream takes 0 for the end of the input, and would drop the members that a slow pipe has yet to
        // send.
        @Override
        public int available() {
            return 1;
        }
    }
}
