package dev.silt.aws.glue;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.VariantType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.SerDeInfo;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Builds and inspects the Glue table entry of a Delta table, in the form that Athena and Spark read. */
final class CatalogEntry {
    private static final String PROVIDER = "spark.sql.sources.provider";
    private static final String SCHEMA = "spark.sql.sources.schema";
    private static final int SCHEMA_PART_LENGTH = 4000;

    private CatalogEntry() {}

    /** The entry to store. It keeps the old one's description, owner, column comments and other tools' parameters. */
    static TableInput of(String name, String location, TableMetadata metadata, Table old) {
        Map<String, String> parameters = new HashMap<>(old.parameters());
        parameters.keySet().removeIf(key -> key.startsWith(SCHEMA));
        parameters.putAll(Map.of(
                "EXTERNAL",
                "TRUE",
                "table_type",
                "delta",
                PROVIDER,
                "delta",
                "spark.sql.partitionProvider",
                "catalog"));
        int[] json = metadata.schemaJson().codePoints().toArray();
        int parts = 0;
        for (int start = 0; start < json.length; start += SCHEMA_PART_LENGTH) {
            parameters.put(
                    SCHEMA + ".part." + parts++,
                    new String(json, start, Math.min(SCHEMA_PART_LENGTH, json.length - start)));
        }
        parameters.put(SCHEMA + ".numParts", Integer.toString(parts));
        // An existing path is kept with its scheme, since Spark may be able to reach S3 only as s3a://.
        Map<String, String> serde = new HashMap<>(Map.of("serialization.format", "1", "path", location));
        serde.putAll(serdeParameters(old));

        List<StructField> partitions = metadata.partitionSchema().fields();
        List<StructField> data = metadata.schema().fields().stream()
                .filter(field -> !partitions.contains(field))
                .toList();
        return TableInput.builder()
                .name(name)
                .description(old.description())
                .owner(old.owner())
                .retention(old.retention())
                .tableType("EXTERNAL_TABLE")
                .parameters(parameters)
                .partitionKeys(columns(partitions, old))
                .storageDescriptor(StorageDescriptor.builder()
                        .location(location)
                        .columns(columns(data, old))
                        .inputFormat("org.apache.hadoop.mapred.SequenceFileInputFormat")
                        .outputFormat("org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat")
                        .serdeInfo(SerDeInfo.builder()
                                .serializationLibrary("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe")
                                .parameters(serde)
                                .build())
                        .build())
                .build();
    }

    /** Whether an entry describes the Delta table at this location, and so is safe to update. */
    static boolean describes(Table entry, String location) {
        return isDelta(entry) && locations(entry).equals(List.of(location));
    }

    static boolean isDelta(Table entry) {
        return "delta".equalsIgnoreCase(entry.parameters().get(PROVIDER))
                || "delta".equalsIgnoreCase(entry.parameters().get("table_type"));
    }

    /** Returns the distinct locations that an entry gives for its table. */
    static List<String> locations(Table entry) {
        StorageDescriptor storage = entry.storageDescriptor();
        if (storage == null) {
            return List.of();
        }
        // Spark stores a table's location in the SerDe parameter "path", and a placeholder in the location field.
        return Stream.of(storage.location(), serdeParameters(entry).get("path"))
                .filter(path -> path != null && !path.isEmpty())
                .map(path -> path.replaceFirst("^s3[an]://", "s3://").replaceFirst("/$", ""))
                .filter(path -> !path.endsWith("-__PLACEHOLDER__"))
                .distinct()
                .toList();
    }

    private static Map<String, String> serdeParameters(Table entry) {
        StorageDescriptor storage = entry.storageDescriptor();
        return storage == null || storage.serdeInfo() == null
                ? Map.of()
                : storage.serdeInfo().parameters();
    }

    static boolean isUpToDate(Table entry, TableInput wanted) {
        return entry.parameters().equals(wanted.parameters())
                && wanted.storageDescriptor()
                        .location()
                        .equals(entry.storageDescriptor().location())
                && entry.partitionKeys().equals(wanted.partitionKeys())
                && entry.storageDescriptor()
                        .columns()
                        .equals(wanted.storageDescriptor().columns());
    }

    private static List<Column> columns(List<StructField> fields, Table old) {
        Map<String, Column> known = new HashMap<>();
        old.partitionKeys().forEach(column -> known.put(column.name(), column));
        if (old.storageDescriptor() != null) {
            old.storageDescriptor().columns().forEach(column -> known.put(column.name(), column));
        }
        return fields.stream()
                .map(field -> {
                    String name = field.getName().toLowerCase(Locale.ROOT);
                    return known.getOrDefault(name, Column.builder().name(name).build())
                            .copy(column -> column.type(hiveType(field.getDataType())));
                })
                .toList();
    }

    private static String hiveType(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .map(field -> (field.getName().matches("\\w+")
                                    ? field.getName()
                                    : "`" + field.getName().replace("`", "``") + "`")
                            + ":" + hiveType(field.getDataType()))
                    .collect(Collectors.joining(",", "struct<", ">"));
        }
        if (type instanceof ArrayType array) {
            return "array<" + hiveType(array.getElementType()) + ">";
        }
        if (type instanceof MapType map) {
            return "map<" + hiveType(map.getKeyType()) + "," + hiveType(map.getValueType()) + ">";
        }
        if (type instanceof VariantType) {
            // Hive has no variant type. This is how the files hold one.
            return "struct<value:binary,metadata:binary>";
        }
        return type instanceof TimestampNTZType
                ? "timestamp"
                : TypeNames.sql(type).toLowerCase(Locale.ROOT);
    }
}
