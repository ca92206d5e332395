package dev.silt.table.commitstore;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition at one version: the schema, properties and protocol of which a catalog may keep a copy.
 *
 * @param timestamp the version's time in milliseconds since 1970
 * @param schemaJson the {@code schemaString} of the {@code metaData} action
 * @param domains the configuration of each metadata domain, such as {@code delta.clustering}
 */
public record TableDescription(
        long version,
        long timestamp,
        String schemaJson,
        List<String> partitionColumns,
        @Nullable String comment,
        Map<String, String> properties,
        Protocol protocol,
        Map<String, String> domains) {

    /** The contents of the table's {@code protocol} action. */
    public record Protocol(
            int minReaderVersion, int minWriterVersion, List<String> readerFeatures, List<String> writerFeatures) {}

    /** Whether two versions have the same columns, partitioning, comment, properties and protocol. */
    public boolean hasSameDefinitionAs(TableDescription other) {
        return schemaJson.equals(other.schemaJson)
                && partitionColumns.equals(other.partitionColumns)
                && Objects.equals(comment, other.comment)
                && properties.equals(other.properties)
                && protocol.equals(other.protocol);
    }
}
