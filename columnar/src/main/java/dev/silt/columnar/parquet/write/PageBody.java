package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.memory.Recycler;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The compressed bytes of a page, held until its row group is written. They are kept in pooled blocks, because newly
 * allocated heap would cost a page fault for each 4 KiB and a copy by the garbage collector.
 */
final class PageBody {
    private static final int BLOCK_BYTES = 16 << 10;

    /** The pool's limit: enough for the open row groups of two or three threads, if the heap is large enough. */
    private static final long MOST_IDLE_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final Recycler<byte[]> IDLE =
            new Recycler<>(() -> new byte[BLOCK_BYTES], (int) (MOST_IDLE_BYTES / BLOCK_BYTES) + 1);

    private final byte[][] blocks;
    private final byte[] rest;

    PageBody(ByteSink bytes) {
        blocks = new byte[bytes.size() / BLOCK_BYTES][];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = IDLE.take(true);
            System.arraycopy(bytes.array(), i * BLOCK_BYTES, blocks[i], 0, BLOCK_BYTES);
        }
        rest = Arrays.copyOfRange(bytes.array(), blocks.length * BLOCK_BYTES, bytes.size());
    }

    private PageBody(byte[][] blocks, byte[] rest) {
        this.blocks = blocks;
        this.rest = rest;
    }

    int length() {
        return blocks.length * BLOCK_BYTES + rest.length;
    }

    /**
     * Passes the bytes to {@code out} and recycles the blocks. Call it only once. {@code out} must not keep an array.
     */
    void drain(Consumer<byte[]> out) {
        for (int i = 0; i < blocks.length; i++) {
            out.accept(blocks[i]);
            IDLE.give(blocks[i]);
            blocks[i] = null;
        }
        out.accept(rest);
    }

    /** Collects a page that is compressed as a stream. */
    static final class Builder extends OutputStream {
        private final List<byte[]> blocks = new ArrayList<>();
        private byte[] block = new byte[BLOCK_BYTES];
        private int filled;

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, BLOCK_BYTES - filled);
                System.arraycopy(bytes, offset + done, block, filled, count);
                done += count;
                filled += count;
                if (filled == BLOCK_BYTES) {
                    blocks.add(block);
                    block = IDLE.take(true);
                    filled = 0;
                }
            }
        }

        PageBody build() {
            return new PageBody(blocks.toArray(new byte[0][]), Arrays.copyOf(block, filled));
        }
    }
}
