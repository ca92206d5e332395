package dev.silt.table.log;

import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.VariantType;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the table features that a schema and its properties make use of. */
final class FeatureUse {
    private static final Map<String, String> BY_FLAG = Map.of(
            "delta.appendOnly",
            "appendOnly",
            "delta.enableMaterializePartitionColumnsFeature",
            "materializePartitionColumns",
            "delta.enableDeletionVectors",
            "deletionVectors",
            "delta.enableInCommitTimestamps",
            "inCommitTimestamp",
            "delta.enableTypeWidening",
            "typeWidening",
            "delta.enableRowTracking",
            "rowTracking",
            "delta.enableVariantShredding",
            "variantShredding",
            "delta.enableIcebergCompatV1",
            "icebergCompatV1",
            "delta.enableIcebergCompatV2",
            "icebergCompatV2",
            "delta.enableIcebergCompatV3",
            "icebergCompatV3");

    private static final Map<String, String> BY_COLUMN_METADATA = Map.of(
            "delta.invariants",
            "invariants",
            Sql.GENERATION_EXPRESSION,
            "generatedColumns",
            Sql.IDENTITY_START,
            "identityColumns",
            Sql.CURRENT_DEFAULT,
            "allowColumnDefaults",
            "__COLLATIONS",
            "collations");

    private final Map<String, String> uses = new TreeMap<>();

    private FeatureUse() {}

    /** Each feature in use, with one property or column that uses it. */
    static Map<String, String> of(TableMetadata metadata) {
        FeatureUse use = new FeatureUse();
        TableProperties properties = metadata.properties();
        for (String key : metadata.configuration().keySet()) {
            String feature = feature(key, properties);
            if (feature != null) {
                use.uses.putIfAbsent(feature, "the property " + key);
            }
        }
        use.visit(metadata.schema(), "");
        return use.uses;
    }

    private static @Nullable String feature(String key, TableProperties properties) {
        if (BY_FLAG.containsKey(key)) {
            return properties.flag(key, false) ? BY_FLAG.get(key) : null;
        }
        return switch (key) {
            case "delta.columnMapping.mode" -> properties.columnMappingMode().equals("none") ? null : "columnMapping";
            case "delta.enableChangeDataFeed", "delta.enableChangeDataCapture" ->
                properties.changeDataFeed() ? "changeDataFeed" : null;
            case "delta.redirectReaderWriter-preview" -> "redirectReaderWriter-preview";
            case "delta.redirectWriterOnly-preview" -> "redirectWriterOnly-preview";
            case "delta.coordinatedCommits.commitCoordinator-preview" -> "coordinatedCommits-preview";
            case "delta.checkpointPolicy" ->
                "v2".equalsIgnoreCase(properties.values().get(key)) ? "v2Checkpoint" : null;
            default -> key.toLowerCase(Locale.ROOT).startsWith("delta.constraints.") ? "checkConstraints" : null;
        };
    }

    private void visit(DataType type, String path) {
        if (type instanceof StructType struct) {
            for (StructField field : struct.fields()) {
                String fieldPath = path.isEmpty() ? field.getName() : path + "." + field.getName();
                for (String key : field.getMetadata().getEntries().keySet()) {
                    if (BY_COLUMN_METADATA.containsKey(key)) {
                        usedBy(fieldPath, BY_COLUMN_METADATA.get(key));
                    }
                }
                visit(field.getDataType(), fieldPath);
            }
        } else if (type instanceof ArrayType array) {
            visit(array.getElementType(), path);
        } else if (type instanceof MapType map) {
            visit(map.getKeyType(), path);
            visit(map.getValueType(), path);
        } else if (type instanceof TimestampNTZType) {
            usedBy(path, "timestampNtz");
        } else if (type instanceof VariantType) {
            usedBy(path, "variantType");
        }
    }

    private void usedBy(String column, String feature) {
        uses.putIfAbsent(feature, "the column \"" + column + "\"");
    }
}
