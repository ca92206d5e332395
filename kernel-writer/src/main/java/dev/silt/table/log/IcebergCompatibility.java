package dev.silt.table.log;

import dev.silt.columnar.vector.Types;
import dev.silt.table.model.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Silt's partial support of {@code icebergCompatV2}: it can change the rows of an unpartitioned table, but not its
 * schema.
 */
final class IcebergCompatibility {
    static final String FEATURE = "icebergCompatV2";

    private IcebergCompatibility() {}

    static boolean isOn(TableMetadata metadata) {
        return metadata.properties().flag("delta.enableIcebergCompatV2", false);
    }

    /** Why Silt cannot write to a table, or null if it can. */
    static @Nullable String obstacle(TableMetadata metadata) {
        if (!metadata.configuration()
                .getOrDefault("delta.universalFormat.enabledFormats", "")
                .isBlank()) {
            return "it has delta.universalFormat.enabledFormats (UniForm)";
        }
        boolean supported = !isOn(metadata)
                || (metadata.partitionColumns().isEmpty()
                        && !metadata.properties().deletionVectors());
        return supported ? null : "it uses the table feature " + FEATURE + " with partitions or deletion vectors";
    }

    static boolean allows(@Nullable TableMetadata before, TableMetadata after) {
        return !isOn(after) || (before != null && isOn(before) && Types.equal(before.schema(), after.schema()));
    }
}
