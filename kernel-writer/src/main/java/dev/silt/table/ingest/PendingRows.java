package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.write.RowsRefusedException;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one call, which are stored or refused together.
 *
 * @param metadata what the rows were fitted to
 */
record PendingRows(
        List<Batch> batches,
        TableMetadata metadata,
        @Nullable OffsetRange range,
        long rows,
        long bytes,
        CompletableFuture<Long> durable) {
    /** A vector's own objects, which outweigh the values of a few rows. */
    private static final int BYTES_PER_VECTOR = 128;

    /** Reads, fits and checks all of an input. */
    static PendingRows of(Input input, @Nullable OffsetRange range, Fitting fitting, Resources resources) {
        List<Batch> batches = new ArrayList<>();
        long limit = resources.budget().total() / 2;
        long rows = 0;
        long bytes = BYTES_PER_VECTOR;
        try (BatchSource source = input.open(fitting.metadata().schema(), resources)) {
            for (Batch given = source.next(); given != null; given = source.next()) {
                long first = rows + 1;
                Batch batch =
                        fitting.fit(given.origin() != null ? given : given.withOrigin(row -> "row " + (first + row)));
                batches.add(batch.withOrigin(null));
                rows += batch.size();
                bytes += batch.bytes() + (long) BYTES_PER_VECTOR * vectors(batch.asStruct());
                if (bytes > limit) {
                    throw new BadInputException(
                            "The rows of one call to an appender can take half of the memory budget, " + limit
                                    + " bytes. Hand them over in parts, or append them to the table itself.");
                }
            }
        }
        return new PendingRows(batches, fitting.metadata(), range, rows, bytes, new CompletableFuture<>());
    }

    /** The batches for a table whose schema or rules may have changed while they waited. */
    List<Batch> batchesFor(TableMetadata current) {
        if (current.equals(metadata)) {
            return batches;
        }
        try {
            // Fitting filled the columns that the call left out with null, and the table may have dropped one since.
            StructType kept = new StructType(metadata.schema().fields().stream()
                    .filter(column ->
                            SchemaRules.indexOf(current.schema(), column.getName()) >= 0 || hasValues(column.getName()))
                    .toList());
            BatchSource fitted = new FittedSource(
                    BatchSource.of(
                            kept,
                            batches.stream().map(batch -> batch.select(kept)).toList()),
                    current);
            return Stream.generate(fitted::next).takeWhile(Objects::nonNull).toList();
        } catch (BadRowException e) {
            throw e;
        } catch (BadInputException | InvalidCallException misfit) {
            throw new RowsRefusedException(misfit.getMessage(), misfit);
        }
    }

    private boolean hasValues(String column) {
        return batches.stream().anyMatch(batch -> batch.column(column).nullCount() < batch.size());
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
