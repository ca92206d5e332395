package dev.silt.sql.operator;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.sort.SpilledRows;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY with an optional LIMIT. It spills if the rows do not fit in memory.
 *
 * <p>With a limit, it periodically sorts the rows that it holds and keeps only the first ones. From then on it drops
 * each incoming row that does not sort before the last one kept.
 */
public final class SortedRows implements BatchSource {
    private static final int LEAST_ROWS_TO_TRIM = 4096;

    private final BatchSource input;
    private final List<SortKey> keys;
    private final long limit;
    private final Resources resources;
    private final MemoryBudget.Reservation reservation;
    private final RowQueue ready = new RowQueue();
    private @Nullable SpilledRows onDisk;
    private boolean sorted;

    /** The sort keys of the last row that was kept when trimming to the limit, or empty before the first trim. */
    private List<Vector> bound = List.of();

    public SortedRows(BatchSource input, List<SortKey> keys, long limit, Resources resources) {
        this.input = input;
        this.keys = keys;
        this.limit = limit;
        this.resources = resources;
        reservation = resources.budget().reserve();
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public @Nullable Batch next() {
        if (!sorted) {
            sorted = true;
            sort();
        }
        if (ready.rows() == 0 && onDisk != null && onDisk.hasNext()) {
            ready.add(onDisk.next());
        }
        reservation.resize(ready.bytes());
        if (ready.rows() == 0) {
            return null;
        }
        return new Batch(
                (StructVector) Concat.of(
                        schema(),
                        ready.takeToJoin(Batch.TARGET_ROWS, Batch.TARGET_BYTES).slices()),
                null);
    }

    @Override
    public void close() {
        try (input) {
            reservation.close();
            if (onDisk != null) {
                onDisk.close();
            }
        }
    }

    private void sort() {
        Batch batch = input.next();
        try (Sorter sorter = new Sorter(schema(), keys, OperatorMemory.of(resources.budget()), resources)) {
            long held = 0;
            for (; batch != null; batch = input.next()) {
                Vector rows = beforeBound(batch);
                sorter.add(Slice.of(rows));
                held += rows.size();
                if (held / 2 >= limit && held >= LEAST_ROWS_TO_TRIM && !sorter.hasSpilled()) {
                    trim(sorter);
                    held = limit;
                }
                reservation.resize(sorter.heldBytes());
            }
            input.close();
            if (sorter.hasSpilled()) {
                SpilledRows all = new SpilledRows(schema(), Batch.TARGET_BYTES / 4, resources);
                onDisk = all;
                drain(sorter, all::write);
                all.flush();
            } else {
                drain(sorter, ready::add);
            }
        }
    }

    private void trim(Sorter sorter) {
        List<Batch> kept = new ArrayList<>();
        drain(
                sorter,
                rows -> kept.add(new Batch((StructVector) Copies.detached(Concat.of(schema(), List.of(rows))), null)));
        for (Batch rows : kept) {
            sorter.add(Slice.of(rows.asStruct()));
        }
        Batch end = kept.get(kept.size() - 1);
        Batch last = Gather.range(end, end.size() - 1, end.size());
        bound = keys.stream().map(key -> key.column().in(last)).toList();
    }

    private void drain(Sorter sorter, Consumer<Slice> out) {
        long[] left = {limit};
        sorter.drain(rows -> {
            int count = (int) Math.min(left[0], rows.size());
            left[0] -= count;
            if (count > 0) {
                out.accept(new Slice(rows.vector(), rows.from(), rows.from() + count));
            }
        });
    }

    private Vector beforeBound(Batch batch) {
        if (bound.isEmpty()) {
            return batch.asStruct();
        }
        int[] kept = new int[batch.size()];
        int keptCount = 0;
        int[] tied = new int[batch.size()];
        Arrays.setAll(tied, row -> row);
        int tiedCount = tied.length;
        for (int k = 0; k < keys.size(); k++) {
            SortKey key = keys.get(k);
            Vector column = key.column().in(batch);
            Vector last = bound.get(k);
            int stillTied = 0;
            for (int i = 0; i < tiedCount; i++) {
                int comparison = key.compare(column, tied[i], last, 0);
                if (comparison < 0) {
                    kept[keptCount++] = tied[i];
                } else if (comparison == 0) {
                    tied[stillTied++] = tied[i];
                }
            }
            tiedCount = stillTied;
        }
        return Copies.detached(Gather.rows(batch.asStruct(), kept, 0, keptCount));
    }
}
