package dev.silt.columnar.sort;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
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
    private final Deque<Block> blocks = new ArrayDeque<>();

    private record Block(long position, int length) {}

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
        return read(blocks.removeFirst());
    }

    /** The blocks that are left, each of which can be read any number of times. */
    public List<Supplier<Slice>> blocks() {
        return blocks.stream().<Supplier<Slice>>map(block -> () -> read(block)).toList();
    }

    private Slice read(Block block) {
        return Slice.of(BlockFormat.read(schema, file.read(block.position(), block.length())));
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
                compressing.add(workers.submit(() -> BlockFormat.write(rows)));
            } else if (compressing.isEmpty()) {
                return;
            } else {
                byte[] block = compressing.removeFirst().join();
                blocks.add(new Block(file.append(block), block.length));
            }
        }
    }
}
