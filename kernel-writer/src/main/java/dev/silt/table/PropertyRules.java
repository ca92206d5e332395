package dev.silt.table;

import dev.silt.columnar.SiltException;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.Constraints;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Which {@code delta.} properties can be set. As in Spark, their case does not matter and an unknown one is refused. */
final class PropertyRules {
    private static final List<String> FLAGS = List.of(
            "appendOnly",
            "autoOptimize.optimizeWrite",
            "checkpoint.writeStatsAsJson",
            "checkpoint.writeStatsAsStruct",
            "enableChangeDataFeed",
            "enableDeletionVectors",
            "enableExpiredLogCleanup",
            "enableIcebergCompatV1",
            "enableIcebergCompatV2",
            "enableIcebergCompatV3",
            "enableInCommitTimestamps",
            "enableRowTracking",
            "enableTypeWidening",
            "randomizeFilePrefixes",
            "tuneFileSizesForRewrites");

    private static final List<String> COUNTS =
            List.of("dataSkippingStringPrefixLength", "minReaderVersion", "minWriterVersion", "randomPrefixLength");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "autoOptimize.autoCompact", List.of("true", "false", "auto", "legacy"),
            "checkpointPolicy", List.of("classic", "v2"),
            "isolationLevel", List.of("Serializable"));

    /** The code that acts on these checks their values. */
    private static final List<String> OTHERS = List.of(
            "checkpointInterval",
            "columnMapping.mode",
            "dataSkippingNumIndexedCols",
            "dataSkippingStatsColumns",
            "deletedFileRetentionDuration",
            "logRetentionDuration",
            "parquet.compression.codec",
            "setTransactionRetentionDuration",
            "targetFileSize");

    private static final String PREFIX = "delta.";

    private PropertyRules() {}

    /** Checks a property, and returns its key as the table must spell it. */
    static String check(String key, String value) {
        if (key.isBlank()) {
            throw new SiltException("A table property needs a name.");
        }
        if (!key.toLowerCase(Locale.ROOT).startsWith(PREFIX) || Constraints.isConstraint(key)) {
            return key;
        }
        if (key.startsWith("delta.feature.")) {
            requireOneOf(key, value, List.of("supported", "enabled"));
            return key;
        }
        String name = Stream.of(FLAGS, COUNTS, CHOICES.keySet(), OTHERS)
                .flatMap(Collection::stream)
                .filter(key.substring(PREFIX.length())::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> new SiltException(key + " is not a Delta property that can be set. Check its spelling, or"
                                + " give a property of your own a name that does not start with \"delta.\"."));
        String spelled = PREFIX + name;
        TableProperties property = new TableProperties(Map.of(spelled, value));
        if (FLAGS.contains(name)) {
            property.flag(spelled, false);
        } else if (COUNTS.contains(name)) {
            property.integer(spelled, 1, 1);
        } else if (CHOICES.containsKey(name)) {
            requireOneOf(spelled, value, CHOICES.get(name));
        }
        return spelled;
    }

    /** Whether unsetting {@code key} removes a property. Refuses one on which the table's files or log rely. */
    static boolean isUnsetBy(String property, String key) {
        boolean matches = property.startsWith(PREFIX) ? property.equalsIgnoreCase(key) : property.equals(key);
        if (matches
                && Stream.of(ColumnMapping.MAX_ID, "delta.rowTracking.", "delta.inCommitTimestampEnablement")
                        .anyMatch(property::startsWith)) {
            throw new SiltException("The table needs the property " + property + ", so it cannot be unset.");
        }
        return matches;
    }

    private static void requireOneOf(String key, String value, List<String> choices) {
        if (!choices.contains(value)) {
            throw new SiltException("The table property " + key + " is \"" + value + "\", but must be "
                    + String.join(" or ", choices) + ".");
        }
    }
}
