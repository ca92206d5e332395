package dev.silt.table.log;

import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Works out the lowest protocol that a table needs, so that as many engines as possible can use it. */
public final class Protocols {
    private static final String FEATURE_PREFIX = "delta.feature.";
    private static final String READER_VERSION = "delta.minReaderVersion";
    private static final String WRITER_VERSION = "delta.minWriterVersion";

    /** The features that are older than feature lists, with the writer version that implies each. */
    private static final Map<String, Integer> LEGACY = Map.of(
            "appendOnly", 2,
            "invariants", 2,
            "checkConstraints", 3,
            "changeDataFeed", 4,
            "generatedColumns", 4,
            "columnMapping", 5,
            "identityColumns", 6);

    private Protocols() {}

    /** The protocol, raised as far as the metadata and {@code features} need. It is never lowered. */
    public static TableProtocol raise(TableProtocol current, TableMetadata metadata, Set<String> features) {
        Set<String> needed = new TreeSet<>(features);
        needed.addAll(FeatureUse.of(metadata).keySet());

        for (String key : metadata.configuration().keySet()) {
            if (key.startsWith(FEATURE_PREFIX)) {
                needed.add(key.substring(FEATURE_PREFIX.length()));
            }
        }
        if (needed.contains("rowTracking") || needed.contains("clustering")) {
            needed.add("domainMetadata");
        }
        if (needed.contains("variantShredding")) {
            needed.add("variantType");
        }
        // A table that has the preview of a feature stays on it, so that engines that know only the preview can still
        // use the table.
        needed.removeIf(feature -> current.writerFeatures().contains(feature + "-preview")
                && !metadata.configuration().containsKey(FEATURE_PREFIX + feature));
        // Spark checks NOT NULL under this feature.
        if (metadata.schema().fields().stream().anyMatch(field -> !field.isNullable())) {
            needed.add("invariants");
        }
        int reader = Math.max(current.minReaderVersion(), metadata.properties().integer(READER_VERSION, 1, 1));
        int writer = Math.max(current.minWriterVersion(), metadata.properties().integer(WRITER_VERSION, 1, 1));
        // Writer version 6 would bring column mapping with it, which not all readers have.
        boolean addsIdentity = writer < 5 && needed.contains("identityColumns") && !needed.contains("columnMapping");
        if (reader < 3 && writer < 7 && LEGACY.keySet().containsAll(needed) && !addsIdentity) {
            for (String feature : needed) {
                writer = Math.max(writer, LEGACY.getOrDefault(feature, 0));
            }
            boolean mapsColumns =
                    needed.contains("columnMapping") || (writer >= 5 && writer > current.minWriterVersion());
            return new TableProtocol(mapsColumns ? 2 : reader, writer, List.of(), List.of());
        }
        return listing(current, needed, reader, Math.max(writer, 7));
    }

    /** The protocol after DROP FEATURE: without the feature, and with {@code checkpointProtection}. */
    public static TableProtocol without(String feature, TableProtocol current) {
        Set<String> kept = new LinkedHashSet<>(current.writerFeatures());
        kept.remove(feature);
        kept.add(CheckpointProtection.FEATURE);
        return listing(
                new TableProtocol(1, current.minWriterVersion(), List.of(), List.of()),
                kept,
                1,
                current.minWriterVersion());
    }

    /** The metadata without the properties that only ask for a protocol, which Spark does not store either. */
    public static TableMetadata withoutRequests(TableMetadata metadata) {
        Map<String, String> properties = new LinkedHashMap<>(metadata.configuration());
        properties
                .keySet()
                .removeIf(key ->
                        key.startsWith(FEATURE_PREFIX) || key.equals(READER_VERSION) || key.equals(WRITER_VERSION));
        return metadata.withConfiguration(properties);
    }

    private static TableProtocol listing(TableProtocol current, Set<String> needed, int reader, int writer) {
        Set<String> writerFeatures = new LinkedHashSet<>(current.writerFeatures());
        if (!current.listsWriterFeatures()) {
            new TreeMap<>(LEGACY).forEach((feature, version) -> {
                if (version <= current.minWriterVersion() && (!Features.isRead(feature) || reader >= 2)) {
                    writerFeatures.add(feature);
                }
            });
        }
        writerFeatures.addAll(needed);
        Set<String> readerFeatures = new LinkedHashSet<>(current.readerFeatures());
        writerFeatures.stream().filter(Features::isRead).forEach(readerFeatures::add);
        int neededReader = readerFeatures.isEmpty() ? 1 : readerFeatures.equals(Set.of("columnMapping")) ? 2 : 3;
        int newReader = Math.max(reader, neededReader);
        return new TableProtocol(
                newReader,
                writer,
                newReader < 3 ? List.of() : List.copyOf(readerFeatures),
                List.copyOf(writerFeatures));
    }
}
