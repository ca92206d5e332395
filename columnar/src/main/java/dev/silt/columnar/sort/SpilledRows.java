package dev.silt.columnar.sort;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Rows in a spill file, which are written and then read back once, in order, a block at a time. */
public final class SpilledRows implements AutoCloseable {
    private final StructType schema;
    private final long blockBytes;
    private final Workers workers;
    private final SpillFile file;
    private final RowQueue unwritten = new RowQueue();
    private final Deque<Supplier<Slice>> blocks = new ArrayDeque<>();
    private long largestRowBytes;

    public SpilledRows(StructType schema, long blockBytes, Resources resources) {
        this.schema = schema;
        this.blockBytes = blockBytes;
        this.workers = resources.workers();
        this.file = new SpillFile(resources.spillFolder());
    }

    public void write(Slice rows) {
        unwritten.add(rows);
        writeBlocks(blockBytes);
    }

    /** Writes the rows that do not fill a block. It must follow the last {@link #write}. */
    public void flush() {
        writeBlocks(0);
    }

    public boolean hasNext() {
        return !blocks.isEmpty();
    }

    public Slice next() {
        return blocks.removeFirst().get();
    }

    /** The blocks that are left, each of which can be read any number of times. */
    public List<Supplier<Slice>> blocks() {
        return List.copyOf(blocks);
    }

    /** Returns the size of the largest row that exceeded the block size on its own, or 0 if none did. */
    long largestRowBytes() {
        return largestRowBytes;
    }

    @Override
    public void close() {
        file.close();
    }

    private void writeBlocks(long keptBytes) {
        Deque<Workers.Task<byte[]>> compressing = new ArrayDeque<>();
        while (true) {
            if (unwritten.rows() > 0 && unwritten.bytes() >= keptBytes && compressing.size() < 4 * workers.threads()) {
                RowSpan rows = unwritten.takeToJoin(Integer.MAX_VALUE, blockBytes);
                largestRowBytes =
                        Math.max(largestRowBytes, rows.rows() == 1 && rows.bytes() > blockBytes ? rows.bytes() : 0);
                if (rows.rows() == 1 && rows.bytes() > HeapLimit.LARGE_ROW_BYTES) {
                    while (!compressing.isEmpty()) {
                        append(compressing.removeFirst().join());
                    }
                    SpilledLargeRow row = new SpilledLargeRow(rows.slices().get(0), file);
                    blocks.add(() -> Slice.of(row.read(schema)));
                } else {
                    compressing.add(workers.submit(() -> BlockFormat.write(rows)));
                }
            } else if (compressing.isEmpty()) {
                return;
            } else {
                append(compressing.removeFirst().join());
            }
        }
    }

    private void append(byte[] block) {
        long position = file.append(block);
        int length = block.length;
        blocks.add(() -> Slice.of(BlockFormat.read(schema, file.read(position, length))));
    }
}
