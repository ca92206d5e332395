package dev.silt.sql.sync;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows through, and throws, at the latest after the last row, if two have the same key. It holds only the keys,
 * and spills them if need be.
 */
final class UniqueKeys implements BatchSource {
    private static final int BUDGET_SHARES = 5;

    private final BatchSource input;
    private final KeyColumns keys;
    private final Sorter sorter;
    private final MemoryBudget.Reservation reservation;
    private List<Vector> previous = List.of();
    private int previousRow;

    /** Whether the keys have arrived in ascending order so far, as ids and times often do. If so they need no sort. */
    private boolean cameInOrder = true;

    UniqueKeys(BatchSource input, KeyColumns keys, Resources resources) {
        this.input = input;
        this.keys = keys;
        sorter = new Sorter(
                keys.schema(), keys.order(ColumnPath.of()), resources.budget().total() / BUDGET_SHARES, resources);
        reservation = resources.budget().reserve();
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = input.next();
        if (batch != null) {
            Slice rows = Slice.of(batch.select(keys.schema()).asStruct());
            cameInOrder = cameInOrder && checkAscending(rows);
            sorter.add(rows);
        } else if (!cameInOrder) {
            previous = List.of();
            sorter.drain(this::checkAscending);
        }
        reservation.resize(sorter.heldBytes());
        return batch;
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public void close() {
        try (input;
                reservation) {
            sorter.close();
        }
    }

    /** Compares each key with the one before. Returns false at one that is lower, and throws at one that is equal. */
    private boolean checkAscending(Slice rows) {
        List<Vector> values = ((StructVector) rows.vector()).fields();
        List<Vector> before = previous;
        int beforeRow = previousRow;
        for (int row = rows.from(); row < rows.to(); row++) {
            int order = before.isEmpty() ? -1 : KeyColumns.compare(before, beforeRow, values, row);
            if (order == 0) {
                throw keys.repeated(values, row);
            } else if (order > 0) {
                return false;
            }
            before = values;
            beforeRow = row;
        }
        previous = before;
        previousRow = beforeRow;
        return true;
    }
}
