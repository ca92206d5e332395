package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.write.RowsRefusedException;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one commit in order, all with one schema.
 *
 * @param metadata the table's, with the columns that the rows add
 */
record GroupRows(TableMetadata metadata, List<Batch> batches) {
    /** The rows of some calls for a version of the table, whose schema or rules may have changed while they waited. */
    static GroupRows of(List<PendingRows> calls, TableState base, Sink sink, boolean mergeSchema, String location) {
        try {
            TableMetadata wanted = mergeSchema ? withNewColumns(calls, base.metadata(), sink) : base.metadata();
            boolean grows = !wanted.equals(base.metadata());
            if (grows) {
                new TableDefinition().validate(wanted, base, location);
            }
            CachingFitter again = new CachingFitter(wanted, sink, false);
            List<Batch> fitted = new ArrayList<>();
            for (PendingRows call : calls) {
                boolean fits = !grows && IdentityColumns.sameApartFromMarks(call.metadata(), wanted);
                long rows = 0;
                for (Batch batch : call.withoutDropped(base.metadata())) {
                    long first = rows + 1;
                    fitted.add(fits ? batch : again.fit(batch.withOrigin(row -> "row " + (first + row))));
                    rows += batch.size();
                }
            }
            return new GroupRows(wanted, joined(fitted));
        } catch (BadRowException e) {
            throw e;
        } catch (BadInputException | InvalidCallException misfit) {
            throw new RowsRefusedException(misfit.getMessage(), misfit);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Batches usually share their schema object.
    private static TableMetadata withNewColumns(List<PendingRows> calls, TableMetadata table, Sink sink) {
        StructType schema = table.schema();
        StructType last = schema;
        for (PendingRows call : calls) {
            for (Batch batch : call.withoutDropped(table)) {
                if (batch.schema() != last) {
                    last = batch.schema();
                    schema = SchemaEvolution.merge(schema, sink.storedColumns(last, table.schema()));
                }
            }
        }
        return SchemaEvolution.merge(table, schema);
    }

    /** Concatenates small batches, since the writer has a fixed cost for each batch. */
    private static List<Batch> joined(List<Batch> batches) {
        List<Batch> joined = new ArrayList<>();
        List<Batch> run = new ArrayList<>();
        JoinedSize size = new JoinedSize();
        for (Batch batch : batches) {
            Slice rows = Slice.of(batch.asStruct());
            if (size.bytes() + size.growth(rows) > Batch.TARGET_BYTES / 16) {
                endRun(run, joined);
                size = new JoinedSize();
            }
            run.add(batch);
            size.add(rows);
        }
        endRun(run, joined);
        return joined;
    }

    private static void endRun(List<Batch> run, List<Batch> joined) {
        if (!run.isEmpty()) {
            joined.add(run.size() == 1 ? run.get(0) : Concat.batches(run.get(0).schema(), run));
            run.clear();
        }
    }
}
