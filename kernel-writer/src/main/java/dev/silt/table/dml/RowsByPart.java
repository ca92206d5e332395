package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Regroups rows of the table by the part of a merge's source that they need, so that no file is read once for each part. */
final class RowsByPart implements AutoCloseable {
    /** Reading a file this many times costs about as much as regrouping its rows. */
    static final int MOST_READS = 3;

    private static final int BUDGET_SHARES = 4;

    /** The name of the added column of part numbers. It is empty, so it cannot collide with a table's column. */
    private static final String PART = "";

    private final StructType schema;
    private final StructType withPart;
    private final Sorter sorter;
    private final MemoryBudget.Reservation reservation;

    RowsByPart(StructType schema, Resources resources) {
        long memory = Math.max(1, resources.budget().total() / BUDGET_SHARES);
        this.schema = schema;
        withPart = schema.add(PART, LongType.LONG, false);
        sorter = new Sorter(withPart, List.of(SortKey.ascending(ColumnPath.of(PART))), memory, resources);
        reservation = resources.budget().reserve();
        reservation.resize(memory);
    }

    /** Adds each of {@code rows} to the part at the same index of {@code parts}. */
    void add(Batch batch, int[] rows, long[] parts) {
        List<Vector> columns = new ArrayList<>(RowNumbers.gather(batch, rows).columns());
        columns.add(LongVector.of(LongType.LONG, parts));
        sorter.add(Slice.of(new StructVector(withPart, rows.length, columns, null)));
    }

    /** Passes on all rows, one part after another. */
    void drain(ObjIntConsumer<Batch> out) {
        sorter.drain(sorted -> {
            StructVector rows = (StructVector) sorted.vector();
            LongVector parts = (LongVector) rows.field(schema.length());
            Batch all = new Batch(schema, rows.size(), rows.fields().subList(0, schema.length()));
            for (int from = sorted.from(), to = from; from < sorted.to(); from = to) {
                while (to < sorted.to() && parts.getLong(to) == parts.getLong(from)) {
                    to++;
                }
                out.accept(Gather.range(all, from, to), (int) parts.getLong(from));
            }
        });
    }

    @Override
    public void close() {
        try (reservation) {
            sorter.close();
        }
    }
}
