package dev.silt.table.write;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * How a table's files are written.
 *
 * @param order the order of rows within each partition; empty to keep that of the input
 * @param parquet the options for rows in that order
 * @param statisticsColumns columns that get statistics besides those that the table's properties choose
 */
public record WriteSpec(
        TableMetadata metadata,
        List<SortKey> order,
        long targetFileSize,
        ParquetOptions parquet,
        Set<ColumnPath> statisticsColumns)
        implements Serializable {
    static final String MAX_PARTITIONS = "silt.maxPartitionsPerWrite";

    public WriteSpec {
        order = List.copyOf(order);
        statisticsColumns = Set.copyOf(statisticsColumns);
    }

    /** The spec that the table's properties ask for. Throws if a property is invalid. */
    public static WriteSpec of(TableMetadata metadata) {
        TableProperties properties = metadata.properties();
        StructType schema = metadata.schema();
        Set<ColumnPath> bloomFilters = new HashSet<>();
        for (ColumnPath column : Sql.columns(properties.values().getOrDefault("silt.bloomFilterColumns", ""))) {
            bloomFilters.add(resolve(column, schema, "have a bloom filter"));
        }
        List<SortKey> order = new ArrayList<>();
        for (SortKey key : Sql.sortKeys(Objects.requireNonNullElse(properties.sortBy(), ""))) {
            order.add(new SortKey(resolve(key.column(), schema, "be sorted by"), key.descending(), key.nullsFirst()));
        }
        ParquetOptions parquet = properties
                .parquetOptions()
                .withPlainEncodings(properties.flag("silt.plainEncodings", false))
                .withBloomFilters(bloomFilters);
        WriteSpec spec = new WriteSpec(metadata, List.of(), properties.targetFileSize(), parquet, Set.of());
        spec.maxPartitions();
        return spec.withOrder(order);
    }

    /** This spec with another order, whose columns are spelled as in the schema. They all get statistics. */
    public WriteSpec withOrder(List<SortKey> keys) {
        StructType partitions = metadata.partitionSchema();
        List<SortKey> stored = new ArrayList<>();
        List<ColumnPath> indexed = new ArrayList<>();
        for (SortKey key : keys) {
            if (partitions.indexOf(key.column().names().get(0)) < 0) {
                stored.add(key);
                indexed.add(key.column());
            }
        }
        return new WriteSpec(metadata, stored, targetFileSize, parquet.withSortedBy(stored), statisticsColumns)
                .withStatistics(indexed);
    }

    /** This spec with statistics for more columns, spelled as in the schema. */
    public WriteSpec withStatistics(Collection<ColumnPath> columns) {
        Set<ColumnPath> indexed = new HashSet<>(statisticsColumns);
        indexed.addAll(columns);
        return new WriteSpec(metadata, order, targetFileSize, parquet, indexed);
    }

    public WriteSpec withTargetFileSize(long bytes) {
        return new WriteSpec(metadata, order, bytes, parquet, statisticsColumns);
    }

    /**
     * This spec for rewritten rows. With row tracking, they have two more columns: their row id and row commit version.
     */
    public WriteSpec withRowIds() {
        return new WriteSpec(HiddenColumns.withRowIds(metadata), order, targetFileSize, parquet, statisticsColumns);
    }

    /** The columns that files hold: all but the partition columns. */
    public StructType dataSchema() {
        StructType partitions = metadata.partitionSchema();
        return new StructType(metadata.schema().fields().stream()
                .filter(field -> partitions.indexOf(field.getName()) < 0)
                .toList());
    }

    int maxPartitions() {
        return metadata.properties().integer(MAX_PARTITIONS, 10_000, 1);
    }

    /**
     * Resolves a column name in any letter case to the schema's spelling.
     *
     * @param purpose completes "it cannot ..." in messages, as in "be sorted by"
     * @throws InvalidCallException if there is no such column, or its type has no order
     */
    public static ColumnPath resolve(ColumnPath column, StructType schema, String purpose) {
        DataType type = schema;
        List<String> names = new ArrayList<>();
        for (String name : column.names()) {
            List<StructField> fields = type instanceof StructType struct ? struct.fields() : List.of();
            StructField field = fields.stream()
                    .filter(candidate -> candidate.getName().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new InvalidCallException("The table has no column \"" + column + "\" to "
                            + purpose + ". It has " + schema.fieldNames() + "."));
            names.add(field.getName());
            type = field.getDataType();
        }
        if (!Kind.of(type).isOrderedScalar()) {
            throw new InvalidCallException("Column \"" + column + "\" is of the " + (type.isNested() ? "nested " : "")
                    + "type " + Kind.of(type) + ", so it cannot " + purpose + ".");
        }
        return new ColumnPath(names);
    }
}
