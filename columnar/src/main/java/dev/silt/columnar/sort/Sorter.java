package dev.silt.columnar.sort;

import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** A stable external merge sort. Rows that exceed its memory are spilled as sorted runs, which are then merged. */
public final class Sorter implements AutoCloseable {
    private static final int MOST_FAN_IN = 64;
    private static final long MIN_BLOCK_BYTES = 16 << 10;
    private static final long MAX_BLOCK_BYTES = 2 << 20;
    /** A block of wide rows must be large enough to outweigh the objects that each of its columns needs. */
    private static final long BLOCK_BYTES_PER_COLUMN = 512;

    /** The blocks of a run that other threads may be writing while this one gathers the next rows. */
    private static final int PENDING_BLOCKS = 4;

    private static final long MAX_PART_BYTES = 256 << 20;

    /** The radix sort's row number and digit for each row, and a temporary copy of both. */
    private static final int WORKING_BYTES_PER_ROW = 24;

    /** A merge may hold two rows of a run, and a copy of one. */
    private static final int COPIES_IN_MERGE = 3;

    private static final int MAX_RUN_ROWS = 1 << 30;

    /** A key column of unique strings is joined into one array, which bounds the keys that one run can have. */
    private static final long MAX_KEY_BYTES = 1 << 30;

    private final StructType schema;
    private final List<SortKey> keys;
    private final long memory;
    private final long partBytes;
    private final long blockBytes;
    private final int fanIn;
    private final Resources resources;

    private final List<Run> runs = new ArrayList<>();
    /** The size of all spilled rows in a merge, where one run's constants are expanded beside another's values. */
    private final JoinedSize merged = new JoinedSize();

    /** The columns of long values that the first run held without a dictionary. Trying one again would only copy them. */
    private final BitSet longDistinctColumns = new BitSet();

    private long mergedRows;
    private RowStore buffer;

    /** A sorted run whose rows have been merged {@code level} times. */
    private record Run(SpilledRows rows, int level) {}

    /**
     * Creates an empty sorter.
     *
     * @param keys columns of primitive types, spelled as in the schema
     * @param memory the most bytes to hold, including the slices passed to the consumer
     */
    public Sorter(StructType schema, List<SortKey> keys, long memory, Resources resources) {
        this.schema = schema;
        this.keys = keys;
        this.memory = memory;
        this.partBytes = Math.max(1, Math.min(MAX_PART_BYTES, memory / 8));
        // A merge holds two blocks of each run, and as much again while it sorts a round.
        long usualBytes = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, memory / (4 * MOST_FAN_IN)));
        this.blockBytes = Math.max(usualBytes, BLOCK_BYTES_PER_COLUMN * Types.countColumns(schema));
        this.fanIn = (int) Math.max(2, MOST_FAN_IN * usualBytes / blockBytes);
        this.resources = resources;
        this.buffer = new RowStore(schema, resources.workers());
    }

    /** Adds a slice of a struct of the schema. */
    public void add(Slice rows) {
        if (rows.size() == 0) {
            return;
        }
        if (rows.size() > 1 && rows.bytes() > partBytes) {
            int middle = rows.from() + rows.size() / 2;
            add(new Slice(rows.vector(), rows.from(), middle));
            add(new Slice(rows.vector(), middle, rows.to()));
            return;
        }
        long growth = buffer.growth(rows);
        if (growth > partBytes && heldBytes() + growth > memory) {
            spill();
        }
        buffer.add(rows);
        if (heldBytes() > memory - partBytes || buffer.keyBytes(keys) > MAX_KEY_BYTES || buffer.rows() > MAX_RUN_ROWS) {
            spill();
        }
    }

    /** The bytes of the rows in memory, with what sorting them will take. */
    public long heldBytes() {
        return buffer.heapBytes() + buffer.keyBytes(keys) + (long) buffer.rows() * WORKING_BYTES_PER_ROW;
    }

    public boolean hasSpilled() {
        return !runs.isEmpty();
    }

    /** Moves the rows in memory to disk. */
    public void spill() {
        if (buffer.rows() == 0) {
            return;
        }
        addRun(
                0,
                out -> drainBuffer(rows -> {
                    if (mergedRows == 0) {
                        noteLongDistinctColumns(rows);
                    }
                    merged.add(rows);
                    mergedRows += rows.size();
                    out.accept(rows);
                }));
        for (int count = lastOfOneLevel();
                count > 1 && (count >= fanIn || mergeable() < count);
                count = lastOfOneLevel()) {
            mergeLast(mergeable());
        }
    }

    /** Passes all rows to {@code out} in order, as slices of structs, and leaves the sorter empty. */
    public void drain(Consumer<Slice> out) {
        if (runs.isEmpty()) {
            drainBuffer(out);
            return;
        }
        spill();
        while (runs.size() > mergeable()) {
            mergeLast(Math.min(mergeable(), runs.size() - mergeable() + 1));
        }
        merge(runs, out);
        close();
    }

    @Override
    public void close() {
        discard(runs);
    }

    private void drainBuffer(Consumer<Slice> out) {
        RowStore full = buffer;
        buffer = new RowStore(schema, column -> !longDistinctColumns.get(column), resources.workers());
        full.sort(keys, partBytes, out);
    }

    private void noteLongDistinctColumns(Slice rows) {
        for (int column = 0; column < schema.length(); column++) {
            Slice values = rows.field(column);
            if (values.vector() instanceof BytesVector bytes
                    && bytes.dictionary() == null
                    && values.bytes() > (long) RowStore.LONG_VALUE_BYTES * values.size()) {
                longDistinctColumns.set(column);
            }
        }
    }

    private int lastOfOneLevel() {
        int count = 1;
        while (count < runs.size()
                && runs.get(runs.size() - 1 - count).level()
                        == runs.get(runs.size() - 1).level()) {
            count++;
        }
        return count;
    }

    /** How many of the last runs can be merged at once. Rows that are larger than a block allow fewer, but at least two. */
    private int mergeable() {
        int count = 0;
        for (long bytes = 0; count < Math.min(fanIn, runs.size()); count++) {
            bytes += COPIES_IN_MERGE * runs.get(runs.size() - 1 - count).rows().largestRowBytes();
            if (count >= 2 && bytes > memory) {
                break;
            }
        }
        return count;
    }

    private void mergeLast(int count) {
        int first = runs.size() - count;
        List<Run> inputs = List.copyOf(runs.subList(first, runs.size()));
        addRun(inputs.get(0).level() + 1, out -> merge(inputs, out));
        discard(runs.subList(first, first + count));
    }

    private void merge(List<Run> inputs, Consumer<Slice> out) {
        int stepRows = (int) Math.max(1, 2.0 * blockBytes * mergedRows / merged.bytes());
        RunMerger.merge(
                schema, inputs.stream().map(Run::rows).toList(), keys, stepRows, partBytes, resources.workers(), out);
    }

    private void addRun(int level, Consumer<Consumer<Slice>> producer) {
        SpilledRows rows = new SpilledRows(schema, blockBytes, PENDING_BLOCKS, resources);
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
