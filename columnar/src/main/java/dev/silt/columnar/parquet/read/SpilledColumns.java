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
 * A row group with too many columns to hold a page of each. Its columns are decoded into spill files a share at a time,
 * and then put side by side again in small batches.
 */
final class SpilledColumns implements AutoCloseable {
    private final StructType schema;
    private final Resources resources;
    private final List<Share> shares = new ArrayList<>();

    /** Some of the columns: their rows on disk, and those that have been read back. */
    private record Share(StructType columns, SpilledRows spilled, long blockBytes, RowQueue ready) {}

    SpilledColumns(StructType schema, Resources resources) {
        this.schema = schema;
        this.resources = resources;
    }

    /** Spills all rows of the next columns of the schema, in blocks of about so many bytes. */
    void add(StructType columns, RowGroupReader reader, long blockBytes) {
        SpilledRows spilled = new SpilledRows(columns, blockBytes, resources);
        shares.add(new Share(columns, spilled, blockBytes, new RowQueue()));
        for (RowGroupReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
            spilled.write(Slice.of(rows.batch().asStruct()));
        }
        spilled.flush();
    }

    /** The next rows, of which there must be one: {@code most}, or fewer if they are large. */
    StructVector next(int most) {
        int count = most;
        for (Share share : shares) {
            while (share.ready.rows() < count && share.ready.bytes() < share.blockBytes && share.spilled.hasNext()) {
                share.ready.add(share.spilled.next());
            }
            RowSpan next = share.ready.takeToJoin(count, 2 * share.blockBytes);
            share.ready.putBack(next);
            count = next.rows();
        }
        List<Vector> columns = new ArrayList<>(schema.length());
        for (Share share : shares) {
            List<Slice> rows = share.ready.take(count, Long.MAX_VALUE).slices();
            columns.addAll(((StructVector) Concat.of(share.columns, rows)).fields());
        }
        return new StructVector(schema, count, columns, null);
    }

    @Override
    public void close() {
        for (Share share : shares) {
            share.spilled.close();
        }
        shares.clear();
    }
}
