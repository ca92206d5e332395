package dev.silt.text;

import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.task.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets a stream be read more than once. It keeps what has been read: the start in memory, the rest in a spill file. */
final class StreamCopy implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;
    private static final long MOST_HELD_BYTES = 16 << 20;

    private final InputStream source;
    private final Resources resources;
    private final MemoryBudget.Reservation memory;
    private final List<byte[]> held = new ArrayList<>();
    private @Nullable SpillFile spilled;

    /** The block that is being filled. */
    private byte[] tail = new byte[BLOCK_BYTES];

    private long size;
    private boolean keeping = true;
    private boolean ended;

    StreamCopy(InputStream source, Resources resources) {
        this.source = source;
        this.resources = resources;
        this.memory = resources.budget().reserve();
    }

    /** Stops copying. After this, only one reader may read past the bytes that have been read so far. */
    synchronized void stopKeeping() {
        keeping = false;
    }

    synchronized boolean isKeeping() {
        return keeping;
    }

    /** A reader from the first byte. Several may be in use at once, on any threads. */
    InputStream open() {
        return new InputStream() {
            private long position;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = readAt(position, into, offset, length);
                position += Math.max(0, count);
                return count;
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }
        };
    }

    @Override
    public synchronized void close() throws IOException {
        try (source;
                memory) {
            held.clear();
            if (spilled != null) {
                spilled.close();
            }
        }
    }

    private synchronized int readAt(long position, byte[] into, int offset, int length) throws IOException {
        int inBlock = (int) (position % BLOCK_BYTES);
        int count = Math.min(length, BLOCK_BYTES - inBlock);
        if (position >= size) {
            // Do not read again after the end of the stream, since a terminal would block for more input.
            count = ended ? -1 : source.read(into, offset, count);
            ended = count < 0;
            if (keeping && count > 0) {
                keep(into, offset, count);
            }
            return count;
        }
        count = (int) Math.min(count, size - position);
        long block = position / BLOCK_BYTES;
        if (block < held.size() || block == size / BLOCK_BYTES) {
            System.arraycopy(block < held.size() ? held.get((int) block) : tail, inBlock, into, offset, count);
        } else {
            byte[] bytes = Objects.requireNonNull(spilled).read(position - memory.bytes(), count);
            System.arraycopy(bytes, 0, into, offset, count);
        }
        return count;
    }

    private void keep(byte[] bytes, int offset, int count) {
        System.arraycopy(bytes, offset, tail, (int) (size % BLOCK_BYTES), count);
        size += count;
        if (size % BLOCK_BYTES != 0) {
            return;
        }
        if (size
                <= Math.max(
                        BLOCK_BYTES,
                        Math.min(MOST_HELD_BYTES, resources.budget().total() / 16))) {
            memory.resize(size);
            held.add(tail);
            tail = new byte[BLOCK_BYTES];
        } else {
            spilled = spilled == null ? new SpillFile(resources.spillFolder()) : spilled;
            spilled.append(tail);
        }
    }
}
