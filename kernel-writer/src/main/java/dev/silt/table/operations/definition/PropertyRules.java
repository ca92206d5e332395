package dev.silt.table.operations.definition;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.Constraints;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which {@code delta.} properties can be set. As in Spark, their case does not matter and an unknown one is refused.
 */
public final class PropertyRules {
    private static final List<String> FLAGS = List.of(
            "appendOnly",
            "autoOptimize",
            "autoOptimize.optimizeWrite",
            "castIcebergTimeType",
            "checkpoint.writeStatsAsJson",
            "checkpoint.writeStatsAsStruct",
            "compatibility.symlinkFormatManifest.enabled",
            "enableChangeDataCapture",
            "enableChangeDataFeed",
            "enableDeletionVectors",
            "enableExpiredLogCleanup",
            "enableFullRetentionRollback",
            "enableIcebergCompatV1",
            "enableIcebergCompatV2",
            "enableIcebergCompatV3",
            "enableInCommitTimestamps",
            "enableMaterializePartitionColumnsFeature",
            "enableRowTracking",
            "enableTypeWidening",
            "ignoreIcebergBucketPartition",
            "ignoreProtocolDefaults",
            "randomizeFilePrefixes",
            "tuneFileSizesForRewrites",
            "writePartitionColumnsToParquet");
    private static final List<String> INTERVALS = List.of(
            "checkpointRetentionDuration", "dropFeatureTruncateHistory.retentionDuration", "sampleRetentionDuration");

    private static final List<String> COUNTS = List.of("minReaderVersion", "minWriterVersion", "randomPrefixLength");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "autoOptimize.autoCompact", List.of("true", "false", "auto", "legacy"),
            "checkpointPolicy", List.of("classic", "v2"),
            "enableVariantShredding", List.of("true", "false"),
            "isolationLevel", List.of("Serializable"));

    /** Properties whose values are validated by the code that uses them. */
    private static final List<String> OTHERS = List.of(
            "checkpointInterval",
            "columnMapping.mode",
            "dataSkippingNumIndexedCols",
            "dataSkippingStatsColumns",
            "dataSkippingStringPrefixLength",
            "deletedFileRetentionDuration",
            "logRetentionDuration",
            "parquet.compression.codec",
            "parquet.format.version",
            "setTransactionRetentionDuration",
            "targetFileSize");

    /** Prefixes of the properties of features that Silt does not support. */
    private static final List<String> UNSUPPORTED = List.of(
            "coordinatedCommits.", "redirectReaderWriter-preview", "redirectWriterOnly-preview", "universalFormat.");

    /** Prefixes of the properties that writers maintain themselves, and on which the table's files or log rely. */
    private static final List<String> MANAGED = List.of(
            "columnMapping.maxColumnId",
            "inCommitTimestampEnablement",
            "requireCheckpointProtectionBeforeVersion",
            "rowTracking.");

    private static final String PREFIX = "delta.";

    private PropertyRules() {}

    /** Checks a property, and returns its key as the table must spell it. */
    static String check(String key, String value) {
        if (key.isBlank()) {
            throw new InvalidCallException("A table property needs a name.");
        }
        if (!key.toLowerCase(Locale.ROOT).startsWith(PREFIX) || Constraints.isConstraint(key)) {
            return key;
        }
        if (key.startsWith("delta.feature.")) {
            requireOneOf(key, value, List.of("supported", "enabled"));
            return key;
        }
        if (startsWithAny(key, UNSUPPORTED)) {
            throw new UnsupportedFeatureException(
                    "Silt cannot set " + key + ", because it lacks the feature behind it.");
        }
        if (startsWithAny(key, MANAGED) || key.equalsIgnoreCase("delta.rowTrackingSuspended")) {
            throw new InvalidCallException(key + " cannot be set, because writers work out its value themselves.");
        }
        String name = Stream.of(FLAGS, COUNTS, INTERVALS, CHOICES.keySet(), OTHERS)
                .flatMap(Collection::stream)
                .filter(key.substring(PREFIX.length())::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InvalidCallException(
                        key + " is not a Delta property that can be set. Check its spelling, or"
                                + " give a property of your own a name that does not start with \"delta.\"."));
        String spelled = PREFIX + name;
        TableProperties property = new TableProperties(Map.of(spelled, value));
        if (FLAGS.contains(name)) {
            property.flag(spelled, false);
        } else if (COUNTS.contains(name)) {
            property.integer(spelled, 1, 1);
        } else if (INTERVALS.contains(name)) {
            property.interval(spelled, Duration.ZERO);
        } else if (CHOICES.containsKey(name)) {
            requireOneOf(spelled, value, CHOICES.get(name));
        }
        return spelled;
    }

    /** Whether unsetting {@code key} removes a property. Refuses one on which the table's files or log rely. */
    public static boolean isUnsetBy(String property, String key) {
        boolean matches = property.startsWith(PREFIX) ? property.equalsIgnoreCase(key) : property.equals(key);
        if (matches && startsWithAny(property, MANAGED)) {
            throw new InvalidCallException("The table needs the property " + property + ", so it cannot be unset.");
        }
        return matches;
    }

    private static boolean startsWithAny(String key, List<String> names) {
        return names.stream().map(PREFIX::concat).anyMatch(name -> key.regionMatches(true, 0, name, 0, name.length()));
    }

    private static void requireOneOf(String key, String value, List<String> choices) {
        if (!choices.contains(value)) {
            throw new InvalidCallException("The table property " + key + " is \"" + value + "\", but must be "
                    + String.join(" or ", choices) + ".");
        }
    }
}
