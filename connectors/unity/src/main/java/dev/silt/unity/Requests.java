package dev.silt.unity;

import dev.silt.table.commitstore.StagedCommit;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The bodies of the Delta API's requests. */
final class Requests {
    /**
     * The metadata domains that the catalog keeps a copy of, each with the only field that it accepts. It rejects all
     * others.
     */
    private static final Map<String, String> DOMAINS =
            Map.of("delta.clustering", "clusteringColumns", "delta.rowTracking", "rowIdHighWaterMark");

    /** The API has Delta's schema format, but spells these keys its own way. */
    private static final Map<String, String> TYPE_KEYS = Map.of(
            "elementType", "element-type",
            "containsNull", "contains-null",
            "keyType", "key-type",
            "valueType", "value-type",
            "valueContainsNull", "value-contains-null");

    private Requests() {}

    static Object create(String name, String type, String location, TableDescription table) {
        Map<String, @Nullable Object> domains = changedDomains(Map.of(), table.domains());
        // spotless:off
        return Json.object(
                "name", name,
                "table-type", type,
                "location", location,
                "comment", table.comment(),
                "columns", withApiKeys(parse(table.schemaJson())),
                "partition-columns", table.partitionColumns(),
                "protocol", protocol(table.protocol()),
                "properties", table.properties(),
                "domain-metadata", domains.isEmpty() ? null : domains,
                "last-commit-timestamp-ms", table.timestamp());
        // spotless:on
    }

    /**
     * Builds an update request. Its updates are applied atomically, and only if the name still refers to the table with
     * this id.
     */
    static Object update(String id, List<Object> updates) {
        return Json.object(
                "requirements", List.of(Json.object("type", "assert-table-uuid", "uuid", id)), "updates", updates);
    }

    /**
     * Builds the updates that set a table's whole definition. The protocol is sent even if unchanged, since only then
     * does the server check its required properties.
     */
    static List<Object> definition(TableDescription before, TableDescription after) {
        List<Object> updates = new ArrayList<>();
        updates.add(action("set-columns", "columns", withApiKeys(parse(after.schemaJson()))));
        updates.add(action("set-partition-columns", "partition-columns", after.partitionColumns()));
        updates.add(action("set-protocol", "protocol", protocol(after.protocol())));
        updates.add(action("set-properties", "updates", after.properties()));
        Set<String> removed = new TreeSet<>(before.properties().keySet());
        removed.removeAll(after.properties().keySet());
        if (!removed.isEmpty()) {
            updates.add(action("remove-properties", "removals", removed));
        }
        if (!Objects.equals(before.comment(), after.comment())) {
            updates.add(action("set-table-comment", "comment", Objects.requireNonNullElse(after.comment(), "")));
        }
        return updates;
    }

    static List<Object> domains(TableDescription before, TableDescription after) {
        List<Object> updates = new ArrayList<>();
        Map<String, @Nullable Object> changed = changedDomains(before.domains(), after.domains());
        if (!changed.isEmpty()) {
            updates.add(action("set-domain-metadata", "updates", changed));
        }
        List<String> removed = DOMAINS.keySet().stream()
                .filter(domain ->
                        before.domains().containsKey(domain) && !after.domains().containsKey(domain))
                .toList();
        if (!removed.isEmpty()) {
            updates.add(action("remove-domain-metadata", "domains", removed));
        }
        return updates;
    }

    static Object addCommit(StagedCommit commit, long timestamp) {
        // spotless:off
        return action("add-commit", "commit", Json.object(
                "version", commit.version(),
                "timestamp", timestamp,
                "file-name", commit.fileName(),
                "file-size", commit.size(),
                "file-modification-timestamp", commit.modificationTime()));
        // spotless:on
    }

    static Object published(long version) {
        return action("set-latest-backfilled-version", "latest-published-version", version);
    }

    private static Object action(String name, String field, @Nullable Object value) {
        return Json.object("action", name, field, value);
    }

    private static Object protocol(TableDescription.Protocol protocol) {
        // spotless:off
        return Json.object(
                "min-reader-version", protocol.minReaderVersion(),
                "min-writer-version", protocol.minWriterVersion(),
                "reader-features", protocol.readerFeatures(),
                "writer-features", protocol.writerFeatures());
        // spotless:on
    }

    private static Map<String, @Nullable Object> changedDomains(Map<String, String> before, Map<String, String> after) {
        Map<String, @Nullable Object> changed = new TreeMap<>();
        DOMAINS.forEach((domain, field) -> {
            String configuration = after.get(domain);
            if (configuration != null
                    && !configuration.equals(before.get(domain))
                    && parse(configuration) instanceof Map<?, ?> fields) {
                changed.put(domain, Json.object(field, fields.get(field)));
            }
        });
        return changed;
    }

    private static @Nullable Object withApiKeys(@Nullable Object type) {
        if (type instanceof List<?> fields) {
            return fields.stream().<@Nullable Object>map(Requests::withApiKeys).toList();
        } else if (type instanceof Map<?, ?> object) {
            Map<String, @Nullable Object> copy = new LinkedHashMap<>();
            object.forEach((key, value) -> copy.put(
                    TYPE_KEYS.getOrDefault((String) key, (String) key),
                    key.equals("metadata") ? value : withApiKeys(value)));
            return copy;
        }
        return type;
    }

    private static @Nullable Object parse(String json) {
        try {
            return Json.read(json.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
