package dev.silt.table.dml;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.deletedkeys.DeletedKeyStore;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.MaskedConditions;
import dev.silt.table.masks.Masking;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a merge's source once, and binds the merge to the table's metadata for each attempt to commit. */
public final class MergeInput implements AutoCloseable {
    private final MergeSpec spec;
    private final StructType schema;
    private final MergeSource source;
    private final @Nullable RememberedDeletes remembered;

    /**
     * Validates the merge against the input's schema, and only then reads all of the input.
     *
     * @param validator throws if the metadata after schema evolution is not allowed
     */
    public MergeInput(
            MergeSpec asked,
            Input input,
            TableMetadata table,
            Consumer<TableMetadata> validator,
            Transaction transaction,
            Resources resources) {
        try (BatchSource batches = input.open(table.schema(), resources)) {
            Batch first = next(batches);
            spec = first == null ? asked.withoutSource() : asked;
            schema = first == null ? batches.schema() : first.schema();
            SchemaRules.requireDistinctNames(schema, "");
            TableMetadata metadata = evolve(table);
            validator.accept(metadata);
            new MaskedConditions(metadata).requireJoin(spec.condition(), spec.targetAlias(), spec.sourceAlias());
            spec.sequence().forEach(new MaskedConditions(metadata)::requireOrder);
            Relations relations = spec.relations(metadata.schema(), schema);
            JoinCondition join = new JoinCondition(spec.condition(), relations);
            List<Evaluator> sequence = spec.sequence().stream()
                    .map(column -> sequence(column, join, metadata))
                    .toList();
            for (MergeSpec.When when : MergeSpec.When.values()) {
                new Clauses(when, spec, relations, metadata);
            }
            EventKeys eventKeys =
                    sequence.isEmpty() ? null : new EventKeys(join, spec.sequence(), sequence, metadata, schema);
            Evaluator deleteWhen = spec.deleteWhen() == null ? null : relations.bindToSource(spec.deleteWhen());
            source = new MergeSource(schema, join, sequence, metadata.schema(), resources);
            try {
                Deque<Batch> peeked = new ArrayDeque<>(first == null ? List.of() : List.of(first));
                AtomicLong rows = new AtomicLong();
                source.read(
                        () -> {
                            Batch batch = !peeked.isEmpty() ? peeked.remove() : first == null ? null : next(batches);
                            if (batch == null) {
                                return null;
                            }
                            transaction
                                    .control()
                                    .reportRows("read source", rows.addAndGet(batch.size()), batches.progress());
                            return normalised(batch, metadata);
                        },
                        spec.refusesErasure() || ColumnDefault.isIn(metadata.schema()));
            } catch (RuntimeException | Error e) {
                source.close();
                throw e;
            }
            remembered = eventKeys == null
                    ? null
                    : new RememberedDeletes(
                            source,
                            eventKeys,
                            deleteWhen,
                            new DeletedKeyStore(transaction.log(), transaction.staged()::add, resources.workers()),
                            resources);
        }
    }

    public long rows() {
        return source.rowsRead();
    }

    /** The table's metadata with the columns that the merge adds. */
    public TableMetadata evolve(TableMetadata table) {
        return spec.masking()
                .declare(null, SchemaEvolution.merge(table, MergeColumns.evolve(spec, table.schema(), schema)));
    }

    /** The merge into a table whose metadata is {@linkplain #evolve evolved} already. */
    public RowChange bind(TableMetadata metadata, Storage storage) {
        return new Merge(spec, spec.relations(metadata.schema(), schema), source, remembered, metadata, storage);
    }

    /** The masks that the merge asks for. */
    public Masking masking() {
        return spec.masking();
    }

    /**
     * Adds the deleted keys that the last plan recorded to its commit. It does nothing unless the merge is sequenced.
     */
    public void recordDeletes(Commit commit, TableState base) {
        if (remembered != null) {
            commit.needs(remembered.addTo(commit, base));
        }
    }

    @Override
    public void close() {
        source.close();
        if (remembered != null) {
            remembered.close();
        }
    }

    private Evaluator sequence(ColumnPath column, JoinCondition join, TableMetadata metadata) {
        if (join.keys.isEmpty() || !join.keys.stream().allMatch(JoinCondition.Key::exact)) {
            throw new InvalidCallException("A merge that is sequenced by \"" + column
                    + "\" needs keys that are not nested: the ON condition must equate columns of both sides.");
        }
        WriteSpec.resolve(column, metadata.schema(), "sequence a merge");
        Evaluator values = Evaluator.bind(Expressions.column(column), schema);
        // Cast other values to the table's type, so that numbers or times in a string column are not ordered
        // alphabetically.
        DataType stored =
                Evaluator.bind(Expressions.column(column), metadata.schema()).type();
        return Cast.isNumeric(Kind.of(values.type()))
                ? values
                : Evaluator.bind(Expressions.column(column).cast(stored), schema);
    }

    /** Checks the batch's schema, and replaces empty partition values with null, as the table would store them. */
    private Batch normalised(Batch batch, TableMetadata metadata) {
        if (!batch.schema().fieldNames().equals(schema.fieldNames())
                || !batch.schema().equivalent(schema)) {
            throw new BadInputException("The batches of a merge must have one schema, but the first has "
                    + TypeNames.sql(schema) + " and a later one " + TypeNames.sql(batch.schema()) + ".");
        }
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (String partition : metadata.partitionColumns()) {
            int index = SchemaRules.indexOf(schema, partition);
            if (index >= 0) {
                columns.set(index, FittedSource.emptyAsNull(columns.get(index)));
            }
        }
        return new Batch(new StructVector(schema, batch.size(), columns, null), batch.origin());
    }

    private static @Nullable Batch next(BatchSource batches) {
        Batch batch = batches.next();
        while (batch != null && batch.size() == 0) {
            batch = batches.next();
        }
        return batch;
    }
}
