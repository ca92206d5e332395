package dev.silt.debezium;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.DeleteBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.Commit;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.ingest.UpsertRevision;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.GeneratedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adapts an appender's upsert to Debezium's events. The merge itself keeps the latest event of each key, and keeps the
 * table's value where that event has a placeholder. This class does the work that depends on the table's contents, as
 * each commit is planned: it combines events with {@link EventCombiner}, and drops those from before a truncation.
 */
final class DebeziumUpsert implements UpsertRevision {
    private static final String TRUNCATED_AT = "silt.debezium.truncatedAt";
    /**
     * An application id that counts truncations. An upsert commits only if it is unchanged, so none can miss a
     * truncation.
     */
    private static final String TRUNCATIONS = "silt.debezium.truncations";

    private final DeltaTable table;

    DebeziumUpsert(DeltaTable table) {
        this.table = table;
    }

    /**
     * Applies a truncate event. It records the position in a table property, so that older events that arrive later
     * from other Kafka partitions are dropped. Then it deletes the older rows, and leaves newer ones that arrived
     * first. It is idempotent.
     */
    void truncate(String position, @Nullable OffsetRange range) {
        Internals.run(
                table.alter(),
                "truncation",
                table,
                (transaction, resources) ->
                        transaction.commit(transaction.log().latest(), snapshot -> record(position, snapshot)));
        Expression stored = Expressions.column(SourcePosition.COLUMN);
        DeleteBuilder delete = table.deleteWhere(stored.isNull().or(stored.lessThan(position)));
        (range == null ? delete : delete.offsets(range)).run();
    }

    @Override
    public String guard() {
        return TRUNCATIONS;
    }

    @Override
    public List<Batch> revise(List<Batch> rows, List<ColumnPath> keys, TableState base, long memory) {
        Snapshot snapshot = Internals.snapshot(table, base);
        List<Batch> folded = new EventCombiner(withoutGenerated(rows, keys), keys, snapshot, memory).fold();
        String truncatedAt = snapshot.properties().get(TRUNCATED_AT);
        return truncatedAt == null ? folded : after(truncatedAt, folded);
    }

    @Override
    public @Nullable Expression keepsStored(StructField column, Function<String, Expression> source) {
        Expression unavailable = column.getName().equalsIgnoreCase(SourcePosition.COLUMN)
                ? null
                : Placeholders.in(source.apply(column.getName()), column.getDataType());
        return unavailable == null
                ? null
                : unavailable.and(Expressions.not(
                        Expressions.call("endswith", source.apply(SourcePosition.COLUMN), SourcePosition.NEW_ROW)));
    }

    /**
     * Plans the commit that records a truncation, unless the table has it or a later one. It is planned again if another
     * consumer commits first, for example to add a column.
     */
    private static @Nullable Commit record(String position, TableState snapshot) {
        TableMetadata metadata = snapshot.metadata();
        return position.compareTo(metadata.configuration().getOrDefault(TRUNCATED_AT, "")) <= 0
                ? null
                : Commit.on(snapshot, "SET TBLPROPERTIES")
                        .parameter("properties", Json.write(Map.of(TRUNCATED_AT, position)))
                        .metadata(metadata.withProperty(TRUNCATED_AT, position))
                        .setApplication(
                                TRUNCATIONS, snapshot.appVersion(TRUNCATIONS).orElse(0) + 1);
    }

    /**
     * Drops generated columns other than keys, so that the merge computes them again. Their values may have come from a
     * placeholder or an old key.
     */
    private static List<Batch> withoutGenerated(List<Batch> rows, List<ColumnPath> keys) {
        StructType given = new StructType(rows.get(0).schema().fields().stream()
                .filter(column ->
                        !GeneratedColumns.isGenerated(column) || keys.contains(ColumnPath.of(column.getName())))
                .toList());
        return rows.stream().map(batch -> batch.select(given)).toList();
    }

    private static List<Batch> after(String position, List<Batch> rows) {
        List<Batch> kept = new ArrayList<>();
        for (Batch batch : rows) {
            int[] later = Evaluator.bindCondition(
                            Expressions.column(SourcePosition.COLUMN).greaterThan(position), batch.schema())
                    .matches(batch);
            if (later.length > 0) {
                kept.add(later.length == batch.size() ? batch : Gather.rows(batch, later, 0, later.length));
            }
        }
        return kept;
    }
}
