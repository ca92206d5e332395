package dev.silt.table.operations.definition;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.Features;
import dev.silt.table.log.Protocols;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.NestedNotNull;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.Clustering;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The partitioning, order and properties that a caller asked for, and the metadata that follows from them. */
public final class TableDefinition {
    private final Map<String, String> properties = new LinkedHashMap<>();
    private @Nullable List<String> partitionBy;
    private @Nullable List<String> sortBy;
    private @Nullable List<String> clusterBy;
    private @Nullable String description;

    public void description(@Nullable String text) {
        description = text;
    }

    public void partitionBy(List<String> columns) {
        partitionBy = columns;
    }

    public void sortBy(List<String> keys) {
        sortBy = keys;
    }

    public void clusterBy(List<String> columns) {
        clusterBy = columns;
    }

    public void property(String key, String value) {
        properties.put(PropertyRules.check(key, value), value);
    }

    /** Refuses metadata that Silt cannot write under, before any file exists. {@code base} is null for a new table. */
    public void validate(TableMetadata metadata, @Nullable TableState base, String location) {
        validate(metadata, clustering(metadata, base), base, location);
    }

    public static void validate(
            TableMetadata metadata, @Nullable DomainMetadata clustering, @Nullable TableState base, String location) {
        SchemaRules.validate(metadata.schema(), metadata.partitionColumns());
        NestedNotNull.requireNoneAdded(
                base == null ? new StructType() : base.metadata().schema(), metadata.schema());
        ColumnDefault.validateAdded(
                base == null ? new StructType() : base.metadata().schema(), metadata.schema());
        metadata.properties().validate();
        WriteSpec.of(metadata);
        new Constraints(metadata);
        if (clustering != null) {
            Clustering.validate(clustering, metadata);
        }
        String indexed = metadata.properties().statisticsColumns();
        if (indexed != null) {
            Sql.columns(indexed)
                    .forEach(path ->
                            SchemaRules.column(metadata.schema(), path.names().get(0)));
        }
        TableProtocol protocol =
                Protocols.raise(base == null ? TableProtocol.BASIC : base.protocol(), metadata, Set.of());
        Features.checkWritable(protocol, metadata, location);
        Features.checkChange(base == null ? null : base.metadata(), metadata, location);
    }

    /** Adds the clustering that was asked for to a commit, unless the table has it. */
    public Commit cluster(Commit commit, TableMetadata metadata, @Nullable TableState base) {
        DomainMetadata domain = clustering(metadata, base);
        return domain == null || (base != null && domain.equals(base.domains().get(Clustering.DOMAIN)))
                ? commit
                : commit.domain(domain).feature(Clustering.FEATURE);
    }

    public boolean setsClustering() {
        return clusterBy != null;
    }

    private @Nullable DomainMetadata clustering(TableMetadata metadata, @Nullable TableState base) {
        DomainMetadata current = base == null ? null : base.domains().get(Clustering.DOMAIN);
        return clusterBy == null || (clusterBy.isEmpty() && current == null)
                ? current
                : clustering(clusterBy, metadata);
    }

    public static DomainMetadata clustering(List<String> columns, TableMetadata metadata) {
        return Clustering.domain(
                columns.stream().map(name -> path(name, metadata.schema())).toList(), metadata);
    }

    /**
     * Resolves a column name or dotted path. The exact name of a top-level column needs no quoting, even with spaces or
     * dots in it.
     */
    public static ColumnPath path(String name, StructType schema) {
        if (SchemaRules.indexOf(schema, name) >= 0) {
            return ColumnPath.of(name);
        }
        return name.contains("`") && Sql.expression(name) instanceof Column column
                ? column.path()
                : ColumnPath.of(name.split("\\.", -1));
    }

    /** The metadata of a new table with these columns and this definition. */
    public TableMetadata create(StructType columns, long now) {
        return replace(
                TableMetadata.create(new StructType(), List.of(), Map.of(), now),
                IdentityColumns.withoutMarks(ColumnMapping.stripped(columns)));
    }

    /** The same table with other columns, and with no partitioning but the one asked for. */
    public TableMetadata replace(TableMetadata table, StructType columns) {
        SchemaRules.validate(columns, List.of());
        StructType schema = columns;
        List<String> partitions = new ArrayList<>();
        for (PartitionSpec spec : PartitionSpec.parse(partitionBy == null ? List.of() : partitionBy, columns)) {
            if (spec.formula() != null) {
                schema = GeneratedColumns.define(schema, spec.name(), spec.formula());
            }
            partitions.add(SchemaRules.column(schema, spec.name()).getName());
        }
        return amend(table, withoutLostOrder(table.withSchema(schema).withPartitionColumns(partitions)));
    }

    private static TableMetadata withoutLostOrder(TableMetadata table) {
        Map<String, String> kept = new LinkedHashMap<>(table.configuration());
        for (SortKey key : Sql.sortKeys(kept.getOrDefault(TableProperties.SORT_BY, ""))) {
            if (SchemaRules.indexOf(table.schema(), key.column().names().get(0)) < 0) {
                kept.remove(TableProperties.SORT_BY);
            }
        }
        return table.withConfiguration(kept);
    }

    /**
     * Returns {@code table} with the requested sort order, properties and description. {@code before} is the metadata
     * before this operation.
     */
    public TableMetadata amend(TableMetadata before, TableMetadata table) {
        properties.forEach((key, value) -> {
            if (Constraints.isConstraint(key)
                    && before.schema().length() > 0
                    && !value.equals(before.configuration().get(key))) {
                throw new InvalidCallException(
                        key
                                + " cannot be set as a property, since the rows so far must be checked. Add it as a constraint.");
            }
        });
        Map<String, String> all = new LinkedHashMap<>(table.configuration());
        all.putAll(properties);
        if (sortBy != null && sortBy.isEmpty()) {
            all.remove(TableProperties.SORT_BY);
        } else if (sortBy != null) {
            List<String> keys = new ArrayList<>();
            for (String key : sortBy) {
                keys.add(SchemaRules.indexOf(table.schema(), key) < 0 ? key : SqlText.name(key));
            }
            all.put(TableProperties.SORT_BY, String.join(", ", keys));
        }
        return SchemaEvolution.settle(
                before, (description == null ? table : table.withDescription(description)).withConfiguration(all));
    }

    /** If a partitioning was requested, refuses a table that is partitioned differently. */
    public void requirePartitioning(TableMetadata table, String location) {
        if (partitionBy == null) {
            return;
        }
        StructType columns = table.partitionSchema();
        List<PartitionSpec> wanted = PartitionSpec.parse(partitionBy, table.schema());
        boolean same = columns.length() == wanted.size();
        for (int i = 0; same && i < columns.length(); i++) {
            same = wanted.get(i).describes(columns.at(i));
        }
        if (!same) {
            List<String> actual = new ArrayList<>();
            for (StructField column : columns.fields()) {
                String formula = GeneratedColumns.formula(column);
                actual.add(column.getName() + (formula == null ? "" : " = " + formula));
            }
            throw new InvalidCallException(location + " is partitioned by " + actual + ", not by " + partitionBy
                    + ". Only an overwrite with overwriteSchema() can change that.");
        }
    }
}
