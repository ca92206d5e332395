package dev.silt.table.log;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the table features that Silt supports, and refuses a table that needs any other with an error that names it.
 */
public final class Features {
    private static final Set<String> READ = Set.of(
            CommitStores.FEATURE,
            "columnMapping",
            "deletionVectors",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantShredding",
            "variantShredding-preview",
            "variantType",
            "variantType-preview");

    private static final Set<String> WRITTEN = Set.of(
            CommitStores.FEATURE,
            "allowColumnDefaults",
            "appendOnly",
            "changeDataFeed",
            "checkConstraints",
            CheckpointProtection.FEATURE,
            "clustering",
            "columnMapping",
            "deletionVectors",
            "domainMetadata",
            "generatedColumns",
            IcebergCompatibility.FEATURE,
            "identityColumns",
            "inCommitTimestamp",
            "invariants",
            "rowTracking",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantShredding",
            "variantShredding-preview",
            "variantType",
            "variantType-preview");

    /** A table may list these as long as no column or property uses them. */
    private static final Set<String> WRITTEN_WHILE_UNUSED = Set.of("collations", "collations-preview");

    /**
     * These affect only data files, so Silt can checkpoint and vacuum a table that has them, though it cannot write to
     * it.
     */
    private static final Set<String> CHECKPOINTED = Set.of("icebergCompatV1");

    private static final String SYMLINK_MANIFESTS = "delta.compatibility.symlinkFormatManifest.enabled";
    private static final String PARTITIONS_IN_FILES = "delta.writePartitionColumnsToParquet";

    private Features() {}

    /** Refuses a table, or one that is about to be created or changed, to which Silt cannot add rows. */
    public static void checkWritable(TableProtocol protocol, TableMetadata metadata, String location) {
        checkAlterable(protocol, metadata, location);
        if (metadata.properties().flag(SYMLINK_MANIFESTS, false)) {
            throw refusal(
                    "write to",
                    location,
                    SYMLINK_MANIFESTS + " is true, and Silt does not update manifests, so their readers would see old"
                            + " rows. If nothing reads the manifests, set the property to false");
        }
        if (!metadata.partitionColumns().isEmpty() && metadata.properties().flag(PARTITIONS_IN_FILES, false)) {
            throw refusal(
                    "write to",
                    location,
                    PARTITIONS_IN_FILES + " is true, and Silt keeps partition values only in the log. If no reader"
                            + " needs them in the files, set the property to false");
        }
    }

    /** Refuses a table whose metadata Silt cannot change, not even to turn off a property that keeps it from writing. */
    public static void checkAlterable(TableProtocol protocol, TableMetadata metadata, String location) {
        if (protocol.writerFeatures().contains("clustering")
                && !metadata.partitionColumns().isEmpty()) {
            throw refusal("write to", location, "it has partitions and the table feature clustering");
        }
        String obstacle = IcebergCompatibility.obstacle(metadata);
        if (obstacle != null) {
            throw refusal("write to", location, obstacle);
        }
        FeatureUse.of(metadata).forEach((feature, user) -> {
            if (!WRITTEN.contains(feature)) {
                throw refusal("write to", location, user + " uses the table feature " + feature);
            }
        });
        checkWriterFeatures(protocol, Set.of(), "write to", location);
    }

    /** Refuses a change of metadata that Silt cannot make under the table's features. {@code before} is null for a new table. */
    public static void checkChange(@Nullable TableMetadata before, TableMetadata after, String location) {
        if (!IcebergCompatibility.allows(before, after)) {
            throw refusal(
                    "define the columns of",
                    location,
                    "they would be for the table feature " + IcebergCompatibility.FEATURE);
        }
    }

    /** Refuses a commit that deletes or replaces rows where the table forbids it. */
    public static void checkRowsRemovable(TableMetadata metadata, String location) {
        if (metadata.properties().appendOnly()) {
            throw new InvalidCallException(
                    "Rows of " + location + " cannot be deleted or replaced, because delta.appendOnly is true.");
        }
    }

    public static boolean hasInCommitTimestamps(TableProtocol protocol, TableMetadata metadata) {
        return protocol.writerFeatures().contains("inCommitTimestamp")
                && metadata.properties().inCommitTimestamps();
    }

    static void checkReadable(TableProtocol protocol, TableMetadata metadata, String location) {
        if (protocol.minReaderVersion() > 3) {
            throw refusal("read", location, "it needs reader version " + protocol.minReaderVersion());
        }
        for (String feature : protocol.readerFeatures()) {
            if (!READ.contains(feature)) {
                throw refusal("read", location, "it has the table feature " + feature);
            }
        }
    }

    static void checkCheckpointable(TableProtocol protocol, String location) {
        checkWriterFeatures(protocol, CHECKPOINTED, "checkpoint", location);
    }

    static void checkVacuumable(TableProtocol protocol, String location) {
        checkWriterFeatures(protocol, CHECKPOINTED, "vacuum", location);
    }

    static boolean isRead(String feature) {
        return READ.contains(feature);
    }

    private static void checkWriterFeatures(TableProtocol protocol, Set<String> also, String action, String location) {
        if (protocol.minWriterVersion() > 7) {
            throw refusal(action, location, "it needs writer version " + protocol.minWriterVersion());
        }
        for (String feature : protocol.writerFeatures()) {
            if (!WRITTEN.contains(feature) && !WRITTEN_WHILE_UNUSED.contains(feature) && !also.contains(feature)) {

                throw refusal(action, location, "it has the table feature " + feature);
            }
        }
    }

    private static UnsupportedFeatureException refusal(String action, String location, String reason) {
        return new UnsupportedFeatureException("Silt cannot " + action + " " + location + ": " + reason + ".");
    }
}
