package dev.silt.columnar.sort;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A stable sort of any number of rows. What exceeds its memory goes to disk as sorted runs, which are then merged. */
public final class Sorter implements AutoCloseable {
    private static final int FAN_IN = 64;
    private static final long MIN_BLOCK_BYTES = 16 << 10;
    private static final long MAX_BLOCK_BYTES = 2 << 20;
    private static final long MAX_PART_BYTES = 256 << 20;

    /** The row numbers and digits of the radix sort, and their spares. */
    private static final int WORKING_BYTES_PER_ROW = 24;

    /** A key column is joined into one array, which bounds the keys that one run can have. */
    private static final long MAX_KEY_BYTES = 1 << 30;

    private final StructType schema;
    private final List<SortKey> keys;
    private final long memory;
    private final long partBytes;
    private final Resources resources;
    private final RowQueue buffer = new RowQueue();
    private final List<Run> runs = new ArrayList<>();
    private long keyBytes;

    /** A sorted run whose rows have been merged {@code level} times. */
    private record Run(SpilledRows rows, int level) {}

    /**
     * Prepares to sort.
     *
     * @param keys columns that are not nested, spelled as in the schema
     * @param memory the most bytes to hold, the parts handed out included
     */
    public Sorter(StructType schema, List<SortKey> keys, long memory, Resources resources) {
        this.schema = schema;
        this.keys = keys;
        this.memory = memory;
        this.partBytes = Math.max(1, Math.min(MAX_PART_BYTES, memory / 8));
        this.resources = resources;
    }

    /** Adds a slice of a struct of the schema. */
    public void add(Slice rows) {
        if (rows.size() == 0) {
            return;
        }
        long addedKeyBytes = 0;
        for (SortKey key : keys) {
            addedKeyBytes += key.column()
                    .in(new Batch((StructVector) rows.vector(), null))
                    .bytes(rows.from(), rows.to());
        }
        if (rows.size() > 1 && (rows.bytes() > partBytes || addedKeyBytes > MAX_KEY_BYTES / 2)) {
            int middle = rows.from() + rows.size() / 2;
            add(new Slice(rows.vector(), rows.from(), middle));
            add(new Slice(rows.vector(), middle, rows.to()));
            return;
        }
        buffer.add(rows);
        keyBytes += addedKeyBytes;
        if (heldBytes() > memory - partBytes || keyBytes > MAX_KEY_BYTES) {
            spill();
        }
    }

    /** The bytes of the rows in memory, with what sorting them will take. */
    public long heldBytes() {
        return buffer.bytes() + keyBytes + buffer.rows() * WORKING_BYTES_PER_ROW;
    }

    public boolean hasSpilled() {
        return !runs.isEmpty();
    }

    /** Moves the rows in memory to disk. */
    public void spill() {
        if (buffer.rows() == 0) {
            return;
        }
        addRun(0, this::drainBuffer);
        while (runs.size() >= FAN_IN
                && runs.get(runs.size() - FAN_IN).level()
                        == runs.get(runs.size() - 1).level()) {
            mergeLast(FAN_IN);
        }
    }

    /** Passes on all rows in order, as slices of structs, and leaves the sorter empty. */
    public void drain(Consumer<Slice> out) {
        if (runs.isEmpty()) {
            drainBuffer(out);
            return;
        }
        spill();
        while (runs.size() > FAN_IN) {
            mergeLast(Math.min(FAN_IN, runs.size() - FAN_IN + 1));
        }
        merge(runs, out);
        close();
    }

    @Override
    public void close() {
        discard(runs);
    }

    private void drainBuffer(Consumer<Slice> out) {
        keyBytes = 0;
        long spareBytes =
                Math.min(memory - partBytes - buffer.bytes(), resources.budget().available());
        MemorySort.sort(
                buffer.take(Integer.MAX_VALUE, Long.MAX_VALUE), keys, partBytes, spareBytes, resources.workers(), out);
    }

    private void mergeLast(int count) {
        int first = runs.size() - count;
        List<Run> inputs = List.copyOf(runs.subList(first, runs.size()));
        addRun(inputs.get(0).level() + 1, out -> merge(inputs, out));
        discard(runs.subList(first, first + count));
    }

    private void merge(List<Run> inputs, Consumer<Slice> out) {
        RunMerger.merge(inputs.stream().map(Run::rows).toList(), keys, partBytes, resources.workers(), out);
    }

    private void addRun(int level, Consumer<Consumer<Slice>> producer) {
        // A merge holds two blocks of each run, and as much again while it sorts a round.
        long blockBytes = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, memory / (4 * FAN_IN)));
        SpilledRows rows = new SpilledRows(schema, blockBytes, resources);
        runs.add(new Run(rows, level));
        producer.accept(rows::write);
        rows.flush();
    }

    private static void discard(List<Run> finished) {
        for (Run run : finished) {
            run.rows().close();
        }
        finished.clear();
    }
}
