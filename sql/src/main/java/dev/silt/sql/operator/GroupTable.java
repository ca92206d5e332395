package dev.silt.sql.operator;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Grouper;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An in-memory hash table of groups, with their keys and the aggregates' partial states. It is not thread-safe. */
final class GroupTable {
    /** The average bytes that the grouper's hash tables take for one key column of one group. */
    private static final int TABLE_BYTES = 96;

    private final List<Evaluator> keys;
    private final List<Aggregate> aggregates;
    private final List<Accumulator> accumulators;
    private final StructType keyType;
    private final Grouper grouper;
    private final RowQueue keyRows = new RowQueue();
    private int size;
    private int capacity;
    private int taken;

    GroupTable(List<Evaluator> keys, List<Aggregate> aggregates) {
        this.keys = keys;
        this.aggregates = aggregates;
        accumulators = aggregates.stream()
                .map(aggregate -> aggregate.accumulator().get())
                .toList();
        keyType = positional(keys.stream().map(Evaluator::type).toList());
        grouper =
                new Grouper(keys.stream().map(key -> Keys.flatType(key.type())).toList());
        // Without keys there is exactly one group, even if there are no rows.
        resize(keys.isEmpty() ? 1 : 0);
    }

    int size() {
        return size;
    }

    long bytes() {
        long bytes = (long) TABLE_BYTES * size * keys.size() + 3 * keyRows.bytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.bytes();
        }
        return bytes;
    }

    /**
     * Evaluates the keys and then each aggregate's arguments, splitting the batch into parts if the values are large.
     */
    static Iterator<List<Vector>> evaluate(Batch rows, List<Evaluator> keys, List<Aggregate> aggregates) {
        List<Evaluator> all = new ArrayList<>(keys);
        aggregates.forEach(aggregate -> all.addAll(aggregate.arguments()));
        return Parts.of(rows, part -> Evaluator.evaluateAll(all, part));
    }

    /** Adds one part that {@link #evaluate} returned. */
    void add(List<Vector> values) {
        int[] groups = groups(
                values.subList(0, keys.size()).stream().map(Keys::normalized).toList(),
                values.isEmpty() ? 0 : values.get(0).size());
        for (int i = 0, at = keys.size(); i < accumulators.size(); i++) {
            int end = at + aggregates.get(i).arguments().size();
            withoutNulls(groups, values.subList(at, end), accumulators.get(i)::add);
            at = end;
        }
    }

    /** Merges in a batch that another table's {@link #nextStates} returned. */
    void merge(Batch states) {
        int[] groups = groups(states.columns().subList(0, keys.size()), states.size());
        for (int i = 0; i < accumulators.size(); i++) {
            Accumulator accumulator = accumulators.get(i);
            withoutNulls(
                    groups,
                    List.of(states.column(keys.size() + i)),
                    (kept, state) -> accumulator.merge(kept, state.get(0)));
        }
    }

    /**
     * Returns the keys and partial states of the next groups, or null after the last. No rows may be added afterwards.
     */
    @Nullable
    Batch nextStates() {
        return next(false);
    }

    /** As {@link #nextStates}, with the aggregates' results. */
    @Nullable
    Batch nextResults() {
        return next(true);
    }

    private @Nullable Batch next(boolean finished) {
        if (taken == size) {
            return null;
        }
        List<Vector> columns = new ArrayList<>();
        int count = 1;
        if (!keys.isEmpty()) {
            long bytesPerGroup =
                    1 + accumulators.stream().mapToLong(Accumulator::bytes).sum() / size;
            RowSpan span =
                    keyRows.take(Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / bytesPerGroup), Batch.TARGET_BYTES);
            columns.addAll(((StructVector) Concat.of(keyType, span.slices())).fields());
            count = span.rows();
        }
        for (Accumulator accumulator : accumulators) {
            columns.add(finished ? accumulator.result(taken, taken + count) : accumulator.state(taken, taken + count));
        }
        taken += count;
        return new Batch(positional(columns.stream().map(Vector::type).toList()), count, columns);
    }

    private int[] groups(List<Vector> keyColumns, int rows) {
        if (keyColumns.isEmpty()) {
            return new int[rows];
        }
        int[] groups = grouper.groups(keyColumns.stream().map(Keys::flat).toList());
        int[] firstRows = new int[rows];
        int known = size;
        for (int row = 0; row < rows; row++) {
            if (groups[row] == known) {
                firstRows[known++ - size] = row;
            }
        }
        if (known > size) {
            Vector all = new StructVector(keyType, rows, keyColumns, null);
            keyRows.add(Slice.of(Copies.detached(Gather.rows(all, firstRows, 0, known - size))));
            resize(known);
        }
        return groups;
    }

    private void resize(int groups) {
        size = groups;
        if (size > capacity) {
            capacity = Math.max(size, capacity + capacity / 2);
            accumulators.forEach(accumulator -> accumulator.grow(capacity));
        }
    }

    /** Passes on the rows whose first argument is not null, so that no accumulator's loop has to check for nulls. */
    private static void withoutNulls(int[] groups, List<Vector> arguments, BiConsumer<int[], List<Vector>> use) {
        Vector first = arguments.get(0);
        if (first.validity() == null) {
            use.accept(groups, arguments);
            return;
        }
        int[] rows = new int[groups.length - first.nullCount()];
        int[] kept = new int[rows.length];
        for (int row = 0, count = 0; count < rows.length; row++) {
            rows[count] = row;
            kept[count] = groups[row];
            count += first.isNull(row) ? 0 : 1;
        }
        use.accept(
                kept,
                arguments.stream()
                        .map(argument -> Gather.rows(argument, rows, 0, rows.length))
                        .toList());
    }

    private static StructType positional(List<DataType> types) {
        return new StructType(IntStream.range(0, types.size())
                .mapToObj(i -> new StructField("c" + i, types.get(i), true))
                .toList());
    }
}
