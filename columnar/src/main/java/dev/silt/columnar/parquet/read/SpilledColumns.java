package dev.silt.columnar.parquet.read;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SpilledRows;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a row group that has too many columns to hold a page of each in memory. The columns are decoded into spill
 * files, one subset at a time, and are then recombined in small batches.
 */
final class SpilledColumns implements AutoCloseable {
    private final StructType schema;
    private final Resources resources;
    private final List<ColumnSubset> subsets = new ArrayList<>();

    /** A subset of the columns: its rows on disk, and those that have been read back. */
    private record ColumnSubset(StructType columns, SpilledRows spilled, long blockBytes, RowQueue ready) {}

    SpilledColumns(StructType schema, Resources resources) {
        this.schema = schema;
        this.resources = resources;
    }

    /** Spills all rows of the next columns of the schema, in blocks of about so many bytes. */
    void add(StructType columns, RowGroupReader reader, long blockBytes) {
        SpilledRows spilled = new SpilledRows(columns, blockBytes, resources);
        subsets.add(new ColumnSubset(columns, spilled, blockBytes, new RowQueue()));
        for (RowGroupReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
            spilled.write(Slice.of(rows.batch().asStruct()));
        }
        spilled.flush();
    }

    /** Returns the next {@code most} rows, or fewer if they are large. At least one row must remain. */
    StructVector next(int most) {
        int count = most;
        for (ColumnSubset subset : subsets) {
            while (subset.ready.rows() < count
                    && subset.ready.bytes() < subset.blockBytes
                    && subset.spilled.hasNext()) {
                subset.ready.add(subset.spilled.next());
            }
            RowSpan next = subset.ready.takeToJoin(count, 2 * subset.blockBytes);
            subset.ready.putBack(next);
            count = next.rows();
        }
        List<Vector> columns = new ArrayList<>(schema.length());
        for (ColumnSubset subset : subsets) {
            List<Slice> rows = subset.ready.take(count, Long.MAX_VALUE).slices();
            columns.addAll(((StructVector) Concat.of(subset.columns, rows)).fields());
        }
        return new StructVector(schema, count, columns, null);
    }

    @Override
    public void close() {
        for (ColumnSubset subset : subsets) {
            subset.spilled.close();
        }
        subsets.clear();
    }
}
