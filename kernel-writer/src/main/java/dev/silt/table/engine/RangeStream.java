package dev.silt.table.engine;

import dev.silt.columnar.io.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** A seekable stream over a stored file, which buffers one range of it at a time. */
public final class RangeStream extends SeekableInputStream {
    private static final int RANGE_BYTES = 4 << 20;

    private final StoredPath name;
    private final InputFile file;
    private final long length;
    private byte[] range = new byte[0];
    private long rangeStart;
    private long position;

    /** Opens a file of known length. Reading throws {@link FileNotFoundException} if it is missing. */
    public RangeStream(StoredPath name, long length) throws IOException {
        this.name = name;
        this.length = length;
        try {
            this.file = name.storage().open(name.path(), length);
        } catch (NoSuchFileException e) {
            throw name.notFound();
        }
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void seek(long newPosition) {
        position = newPosition;
    }

    @Override
    public void readFully(byte[] into, int offset, int count) throws IOException {
        fetch(into, offset, count);
        position += count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int count) throws IOException {
        if (position >= length) {
            return count == 0 ? 0 : -1;
        }
        if (position < rangeStart || position >= rangeStart + range.length) {
            byte[] next = new byte[(int) Math.min(RANGE_BYTES, length - position)];
            fetch(next, 0, next.length);
            range = next;
            rangeStart = position;
        }
        int start = (int) (position - rangeStart);
        int copied = Math.min(count, range.length - start);
        System.arraycopy(range, start, into, offset, copied);
        position += copied;
        return copied;
    }

    @Override
    public void close() {
        file.close();
    }

    private void fetch(byte[] into, int offset, int count) throws IOException {
        try {
            file.read(position, into, offset, count);
        } catch (NoSuchFileException e) {
            throw name.notFound();
        }
    }
}
