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
    private final SpilledBlocks writer;
    private final int mostPending;
    private final Deque<Workers.Task<Supplier<Slice>>> pending = new ArrayDeque<>();
    private final RowQueue unwritten = new RowQueue();
    private final Deque<Supplier<Slice>> blocks = new ArrayDeque<>();
    private long largestRowBytes;

    public SpilledRows(StructType schema, long blockBytes, Resources resources) {
        this(schema, blockBytes, 0, resources);
    }

    /** Other threads may still be writing up to {@code mostPending} blocks when {@link #write} returns. */
    SpilledRows(StructType schema, long blockBytes, int mostPending, Resources resources) {
        this.mostPending = mostPending;
        this.schema = schema;
        this.blockBytes = blockBytes;
        this.workers = resources.workers();
        this.file = new SpillFile(resources.spillFolder());
        this.writer = new SpilledBlocks(schema, file);
    }

    public void write(Slice rows) {
        unwritten.add(rows);
        writeBlocks(blockBytes);
        awaitAllBut(mostPending);
    }

    /** Writes the rows that do not fill a block. It must follow the last {@link #write}. */
    public void flush() {
        writeBlocks(0);
        awaitAllBut(0);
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
        pending.forEach(Workers.Task::discard);
        pending.clear();
        file.close();
    }

    private void writeBlocks(long keptBytes) {
        while (unwritten.rows() > 0 && unwritten.bytes() >= keptBytes) {
            RowSpan rows = unwritten.takeToJoin(Integer.MAX_VALUE, blockBytes);
            boolean isOversized = rows.rows() == 1 && rows.bytes() > blockBytes;
            largestRowBytes = Math.max(largestRowBytes, isOversized ? rows.bytes() : 0);
            if (rows.rows() == 1 && rows.bytes() > HeapLimit.LARGE_ROW_BYTES) {
                awaitAllBut(0);
                SpilledLargeRow row = new SpilledLargeRow(rows.slices().get(0), file);
                blocks.add(() -> Slice.of(row.read(schema)));
            } else {
                pending.add(workers.submit(() -> writer.write(rows)));
                awaitAllBut(isOversized ? workers.threads() - 1 : 4 * workers.threads());
            }
        }
    }

    private void awaitAllBut(int count) {
        while (pending.size() > count) {
            blocks.add(pending.removeFirst().join());
        }
    }
}
