package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.MaskedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one call, which are stored or refused together.
 *
 * @param metadata the table as it was when the rows were fitted, without the columns that they add
 */
record PendingRows(
        List<Batch> batches,
        TableMetadata metadata,
        @Nullable OffsetRange range,
        long rows,
        long bytes,
        CompletableFuture<Long> durable) {
    /** An estimate of a vector's object overhead, which outweighs its values when a call has few rows. */
    private static final int BYTES_PER_VECTOR = 128;

    /** Fits and checks batches, each of which has an origin. */
    static PendingRows of(List<Batch> given, @Nullable OffsetRange range, CachingFitter fitting, long mostBytes) {
        List<Batch> batches = new ArrayList<>(given.size());
        long rows = 0;
        long bytes = BYTES_PER_VECTOR;
        for (Batch each : given) {
            Batch batch = fitting.fit(each);
            batches.add(batch.withOrigin(null));
            rows += batch.size();
            bytes += batch.bytes() + (long) BYTES_PER_VECTOR * vectors(batch.asStruct());
            requireAtMost(mostBytes, bytes);
        }
        return new PendingRows(batches, fitting.table(), range, rows, bytes, new CompletableFuture<>());
    }

    static void requireAtMost(long limit, long bytes) {
        if (bytes > limit) {
            throw new BadInputException("The rows of one call to an appender can take half of the memory budget, "
                    + limit + " bytes. Hand them over in parts, or append them to the table itself.");
        }
    }

    /**
     * The batches without the all-null columns that the table has dropped while they waited. It refuses the rows if a
     * column has got a mask meanwhile.
     */
    List<Batch> withoutDropped(TableMetadata current) {
        if (current.equals(metadata)) {
            return batches;
        }
        ColumnPath unmasked = MaskedColumns.firstMissing(current, metadata);
        if (unmasked != null && !batches.isEmpty()) {
            throw new BadInputException(
                    "Column \"" + unmasked + "\" got a mask while the rows waited. Hand them over again.");
        }
        return batches.stream()
                .map(batch -> batch.select(CachingFitter.columns(
                        batch.schema(),
                        column -> CachingFitter.has(current.schema(), column)
                                || !CachingFitter.has(metadata.schema(), column)
                                || batch.column(column.getName()).nullCount() < batch.size())))
                .toList();
    }

    private static int vectors(Vector vector) {
        int count = 1;
        if (vector instanceof StructVector struct) {
            for (Vector field : struct.fields()) {
                count += vectors(field);
            }
        }
        return vector instanceof ListVector list ? 1 + vectors(list.elements()) : count;
    }
}
