package dev.silt.table.model;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Internal;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table's identity, schema, partitioning and properties: a {@code metaData} action.
 *
 * @param schemaJson kept as it was written, so that a change of properties cannot alter it
 */
@Internal
public record TableMetadata(
        String id,
        @Nullable String name,
        @Nullable String description,
        String schemaJson,
        List<String> partitionColumns,
        Map<String, String> configuration,
        @Nullable Long createdTime)
        implements Action {

    public TableMetadata {
        partitionColumns = List.copyOf(partitionColumns);
        configuration = Maps.copy(configuration);
    }

    /** The metadata of a new table, with a new id. */
    public static TableMetadata create(
            StructType schema, List<String> partitionColumns, Map<String, String> configuration, long createdTime) {
        String id = UUID.randomUUID().toString();
        return new TableMetadata(
                id, null, null, SchemaJson.write(schema), partitionColumns, configuration, createdTime);
    }

    /** The schema, including the partition columns. */
    public StructType schema() {
        return SchemaJson.read(schemaJson);
    }

    /** The partition columns, in the order of partitioning. */
    public StructType partitionSchema() {
        List<StructField> columns = schema().fields();
        List<StructField> fields = new ArrayList<>();
        for (String column : partitionColumns) {
            fields.add(columns.stream()
                    .filter(field -> field.getName().equalsIgnoreCase(column))
                    .findFirst()
                    .orElseThrow(() -> new DamagedTableException(
                            "The partition column \"" + column + "\" is not in the schema.")));
        }
        return new StructType(fields);
    }

    public TableProperties properties() {
        return new TableProperties(configuration);
    }

    public TableMetadata withSchema(StructType schema) {
        return new TableMetadata(
                id, name, description, SchemaJson.write(schema), partitionColumns, configuration, createdTime);
    }

    public TableMetadata withPartitionColumns(List<String> columns) {
        return new TableMetadata(id, name, description, schemaJson, columns, configuration, createdTime);
    }

    public TableMetadata withDescription(String text) {
        return new TableMetadata(id, name, text, schemaJson, partitionColumns, configuration, createdTime);
    }

    /** This metadata with exactly these properties. */
    public TableMetadata withConfiguration(Map<String, String> properties) {
        return new TableMetadata(id, name, description, schemaJson, partitionColumns, properties, createdTime);
    }

    /** This metadata with one property set, or removed if the value is null. */
    public TableMetadata withProperty(String key, @Nullable String value) {
        Map<String, String> properties = new LinkedHashMap<>(configuration);
        properties.compute(key, (unused, old) -> value);
        return withConfiguration(properties);
    }

    // Written by hand, because a record's generated equals and hashCode would slow a process's first commit.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableMetadata that
                && id.equals(that.id)
                && Objects.equals(name, that.name)
                && Objects.equals(description, that.description)
                && schemaJson.equals(that.schemaJson)
                && partitionColumns.equals(that.partitionColumns)
                && configuration.equals(that.configuration)
                && Objects.equals(createdTime, that.createdTime);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, schemaJson, configuration);
    }
}
