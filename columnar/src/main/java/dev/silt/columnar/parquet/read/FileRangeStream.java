package dev.silt.columnar.parquet.read;

import java.io.InputStream;
import java.util.zip.CRC32;

/** A range of a Parquet file as a stream, fetched a window at a time. */
final class FileRangeStream extends InputStream {
    private static final int WINDOW_BYTES = 1 << 20;

    private final ParquetFile file;
    private final long end;
    private final byte[] buffer;
    private BufferedRange window = BufferedRange.EMPTY;
    private long position;

    FileRangeStream(ParquetFile file, long start, int length) {
        this.file = file;
        position = start;
        end = start + length;
        buffer = new byte[Math.min(length, WINDOW_BYTES)];
    }

    /** Reads the rest of the range, and returns its CRC-32. */
    int checksum() {
        CRC32 checksum = new CRC32();
        while (position < end) {
            BufferedRange part = take(WINDOW_BYTES);
            checksum.update(part.data(), part.offset(), part.length());
        }
        return (int) checksum.getValue();
    }

    @Override
    public int read() {
        if (position == end) {
            return -1;
        }
        BufferedRange part = take(1);
        return part.data()[part.offset()] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) {
        if (position == end) {
            return length == 0 ? 0 : -1;
        }
        BufferedRange part = take(length);
        System.arraycopy(part.data(), part.offset(), into, at, part.length());
        return part.length();
    }

    /** {@code GZIPInputStream} calls this to learn whether another gzip member follows. */
    @Override
    public int available() {
        return (int) (end - position);
    }

    private BufferedRange take(int most) {
        if (!window.holds(position, 1)) {
            window = file.read(position, Math.min(buffer.length, end - position), BufferedRange.EMPTY, size -> buffer);
        }
        BufferedRange part = window.part(position, (int) Math.min(most, window.end() - position));
        position += part.length();
        return part;
    }
}
