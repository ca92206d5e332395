package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.parser.TableName;
import dev.silt.sql.plan.GivenRows;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.TableState;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.write.Clustering;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs DESCRIBE and SHOW. The columns have Spark's names. */
final class Descriptions {
    private Descriptions() {}

    static SqlResult of(Statement.Describe statement, SessionNames catalog) {
        TableName name = statement.table();
        return switch (statement.aspect()) {
            case COLUMNS -> columns(schema(name, catalog));
            case COLUMN_NAMES ->
                SqlResult.of(
                        "col_name STRING",
                        schema(name, catalog).fieldNames().stream()
                                .map(List::of)
                                .toList());
            case PARTITIONS -> partitions(catalog.table(name), catalog.context());
            case DETAIL -> detail(catalog.table(name));
            case HISTORY ->
                history(catalog.table(name), Constants.count("LIMIT", statement.limit(), Integer.MAX_VALUE));
            case PROPERTIES ->
                SqlResult.of(
                        "key STRING, value STRING",
                        new TreeMap<>(catalog.table(name).snapshot().properties())
                                .entrySet().stream()
                                        .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                                        .toList());
        };
    }

    private static StructType schema(TableName name, SessionNames catalog) {
        return catalog.view(name) == null
                        && (name.format() == null || name.format().equals(TableName.DELTA))
                ? catalog.table(name).snapshot().schema()
                : new Planner(catalog)
                        .plan(new Query.Table(name, null, Instant.now()))
                        .schema();
    }

    /** The partitions that have files, in order, with a column for each partition column. No data file is read. */
    private static SqlResult partitions(DeltaTable table, SiltContext context) {
        TableState state = Internals.state(table.snapshot());
        StructType schema = state.metadata().partitionSchema();
        if (schema.length() == 0) {
            throw new InvalidCallException(table.location() + " is not partitioned.");
        }
        Set<Map<String, @Nullable String>> texts = new LinkedHashSet<>();
        state.read(FileSink.of(null, texts::clear, files -> files.forEach(file -> texts.add(file.partitionValues()))));
        List<Vector> columns = new ArrayList<>();
        for (StructField field : schema.fields()) {
            String key = new ColumnMapping(state.metadata()).storedName(field);
            columns.add(Vector.of(
                    field.getDataType(),
                    texts.stream()
                            .<@Nullable Object>map(
                                    values -> PartitionValues.fromText(field.getDataType(), values.get(key)))
                            .toList()));
        }
        // Writers may format one partition value differently, so remove duplicates after parsing the values.
        List<Query.Ordering> order = schema.fieldNames().stream()
                .map(column -> new Query.Ordering(Expressions.column(column), false, true))
                .toList();
        Query.Select distinct =
                Query.Select.all(Query.Relation.of(new Query.Rows(List.of())), true, new Query.Tail(order, null, null));
        return SqlResult.of(
                new SelectPlanner(distinct, new GivenRows(new Batch(schema, texts.size(), columns))).plan(), context);
    }

    private static SqlResult columns(StructType schema) {
        return SqlResult.of(
                "col_name STRING, data_type STRING, comment STRING",
                schema.fields().stream()
                        .map(field -> Arrays.asList(
                                field.getName(),
                                TypeNames.sql(field.getDataType()),
                                Objects.toString(field.getMetadata().get("comment"), null)))
                        .toList());
    }

    private static SqlResult history(DeltaTable table, long limit) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (HistoryEntry entry : table.history((int) Math.min(limit, Integer.MAX_VALUE))) {
            CommitInfo info = entry.info();
            rows.add(Arrays.asList(
                    entry.version(),
                    entry.timestamp(),
                    info.operation(),
                    info.parameters(),
                    info.fields().get("readVersion") instanceof Long read ? read : null,
                    info.text("isolationLevel"),
                    info.isBlindAppend(),
                    info.metrics(),
                    info.text("userMetadata"),
                    info.engineInfo()));
        }
        return SqlResult.of(
                "version BIGINT, timestamp TIMESTAMP, operation STRING, operationParameters MAP<STRING, STRING>, readVersion BIGINT,"
                        + " isolationLevel STRING, isBlindAppend BOOLEAN, operationMetrics MAP<STRING, STRING>, userMetadata STRING, engineInfo STRING",
                rows);
    }

    private static SqlResult detail(DeltaTable table) {
        TableState state = Internals.state(table.snapshot());
        TableMetadata metadata = state.metadata();
        TableProtocol protocol = state.protocol();
        List<@Nullable Object> row = Arrays.asList(
                "delta",
                metadata.id(),
                metadata.name(),
                metadata.description(),
                table.location(),
                metadata.createdTime() == null ? null : Instant.ofEpochMilli(metadata.createdTime()),
                state.timestamp(),
                metadata.partitionColumns(),
                Clustering.columns(state).stream().map(ColumnPath::toString).toList(),
                state.fileCount(),
                state.sizeInBytes(),
                metadata.configuration(),
                protocol.minReaderVersion(),
                protocol.minWriterVersion(),
                protocol.writerFeatures());
        return SqlResult.of(
                "format STRING, id STRING, name STRING, description STRING, location STRING, createdAt TIMESTAMP, lastModified TIMESTAMP,"
                        + " partitionColumns ARRAY<STRING>, clusteringColumns ARRAY<STRING>,"
                        + " numFiles BIGINT, sizeInBytes BIGINT, properties MAP<STRING, STRING>,"
                        + " minReaderVersion INT, minWriterVersion INT, tableFeatures ARRAY<STRING>",
                List.of(row));
    }
}
