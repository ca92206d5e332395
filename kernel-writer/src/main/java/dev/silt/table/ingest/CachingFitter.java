package dev.silt.table.ingest;

import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Types;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Converts an appender's batches to one version of the table's schema. It caches a converter for each input schema,
 * since building one costs far more than converting a row. Thread-safe.
 *
 * <p>With {@code mergeSchema} it also remembers the new columns of earlier calls that are not committed yet. So a
 * column's first value decides its type, however the calls are grouped into commits.
 */
final class CachingFitter {
    private static final int MOST_SCHEMAS = 64;

    private final TableMetadata table;
    private final StructType schema;
    private final Sink sink;
    private final boolean mergeSchema;
    private final Map<Types.Key, UnaryOperator<Batch>> bySchema = new ConcurrentHashMap<>();

    CachingFitter(TableMetadata table, Sink sink, boolean mergeSchema) {
        this(table, table.schema(), sink, mergeSchema);
    }

    private CachingFitter(TableMetadata table, StructType schema, Sink sink, boolean mergeSchema) {
        this.table = table;
        this.schema = schema;
        this.sink = sink;
        this.mergeSchema = mergeSchema;
    }

    TableMetadata table() {
        return table;
    }

    /** The table's columns, and those that are waiting to be added. */
    StructType schema() {
        return schema;
    }

    /** The fitting for a later version of the table. */
    CachingFitter following(TableMetadata later) {
        if (later.equals(table)) {
            return this;
        }
        StructType waiting = columns(schema, column -> !has(table.schema(), column) && !has(later.schema(), column));
        return new CachingFitter(later, SchemaEvolution.merge(later.schema(), waiting), sink, mergeSchema);
    }

    /** Whether batches bring a column or field that is to be added, and that no call has brought before. */
    @SuppressWarnings("ReferenceEquality") // Evolution returns the same schema if it adds nothing.
    boolean mustGrowFor(List<Batch> batches) {
        return mergeSchema
                && batches.stream()
                        .anyMatch(batch -> !bySchema.containsKey(new Types.Key(batch.schema()))
                                && SchemaEvolution.merge(schema, stored(batch.schema())) != schema);
    }

    /** The fitting that has the new columns of some batches. Refuses those that the table cannot have. */
    CachingFitter grownFor(List<Batch> batches, TableState state, TableLog log) {
        StructType grown = schema;
        for (Batch batch : batches) {
            grown = SchemaEvolution.merge(grown, stored(batch.schema()));
        }
        new TableDefinition()
                .validate(
                        SchemaEvolution.merge(table, grown),
                        state,
                        log.storage().location());
        return new CachingFitter(table, grown, sink, mergeSchema);
    }

    /** Converts and checks a batch. It must have an origin, which names its rows in errors. */
    Batch fit(Batch batch) {
        Types.Key key = new Types.Key(batch.schema());
        UnaryOperator<Batch> fitter = bySchema.get(key);
        if (fitter == null) {
            if (bySchema.size() >= MOST_SCHEMAS) {
                bySchema.clear();
            }
            fitter = sink.fitter(batch.schema(), mergeSchema ? tableWith(stored(batch.schema())) : table);
            bySchema.put(key, fitter);
        }
        return fitter.apply(batch);
    }

    static boolean has(StructType schema, StructField column) {
        return SchemaRules.indexOf(schema, column.getName()) >= 0;
    }

    static StructType columns(StructType schema, Predicate<StructField> kept) {
        return new StructType(schema.fields().stream().filter(kept).toList());
    }

    /** Only an input's own columns are added, since the call that brought another may yet be refused. */
    private TableMetadata tableWith(StructType input) {
        StructType typed = columns(input, column -> !InputSchemas.isUntyped(column));
        return SchemaEvolution.merge(table, columns(schema, column -> has(typed, column)));
    }

    private StructType stored(StructType input) {
        return sink.storedColumns(input, table.schema());
    }
}
