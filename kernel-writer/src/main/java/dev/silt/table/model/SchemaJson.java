package dev.silt.table.model;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.UnsupportedFeatureException;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A schema to and from the JSON that the log holds. Field metadata is carried along untouched. */
@Internal
public final class SchemaJson {
    private static final int CACHED_SCHEMAS = 64;

    /** A schema's objects take several times its JSON, so only a few wide ones are kept. */
    private static final int CACHED_CHARACTERS = 2 << 20;

    private static final Map<String, StructType> CACHE = new ConcurrentHashMap<>();

    private SchemaJson() {}

    public static String write(StructType schema) {
        return Json.write(describe(schema));
    }

    public static StructType read(String json) {
        StructType schema = CACHE.get(json);
        if (schema == null) {
            try {
                schema = as(StructType.class, type(Json.read(json.getBytes(StandardCharsets.UTF_8))), "type");
            } catch (IOException | IllegalArgumentException e) {
                throw new DamagedTableException("The table's schema is not a valid Delta schema: " + e.getMessage(), e);
            }
            if (CACHE.size() >= CACHED_SCHEMAS
                    || (CACHE.size() >= 4
                            && CACHE.keySet().stream().mapToLong(String::length).sum() > CACHED_CHARACTERS)) {
                CACHE.clear();
            }
            CACHE.put(json, schema);
        }
        return schema;
    }

    private static Object describe(DataType type) {
        if (type instanceof StructType struct) {
            List<Object> fields = new ArrayList<>();
            for (StructField field : struct.fields()) {
                Map<String, @Nullable Object> json =
                        Json.object("name", field.getName(), "type", describe(field.getDataType()));
                json.put("nullable", field.isNullable());
                json.put("metadata", describeMetadata(field.getMetadata()));
                fields.add(json);
            }
            return Json.object("type", "struct", "fields", fields);
        }
        if (type instanceof ArrayType array) {
            Object element = describe(array.getElementType());
            return Json.object("type", "array", "elementType", element, "containsNull", array.containsNull());
        }
        if (type instanceof MapType map) {
            Map<String, @Nullable Object> json = Json.object("type", "map", "keyType", describe(map.getKeyType()));
            json.put("valueType", describe(map.getValueType()));
            json.put("valueContainsNull", map.isValueContainsNull());
            return json;
        }
        return name(type);
    }

    /** The name of a type that is not nested. */
    public static String name(DataType type) {
        if (type instanceof DecimalType decimal) {
            return "decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")";
        }
        return VoidColumns.isVoid(type) ? VoidColumns.NAME : type instanceof StringType ? "string" : type.toString();
    }

    private static @Nullable Object describeMetadata(@Nullable Object value) {
        if (value instanceof FieldMetadata metadata) {
            Map<String, @Nullable Object> entries = new TreeMap<>();
            metadata.getEntries().forEach((key, entry) -> entries.put(key, describeMetadata(entry)));
            return entries;
        }
        return value instanceof Object[] array
                ? Arrays.stream(array).map(SchemaJson::describeMetadata).toList()
                : value;
    }

    private static DataType type(@Nullable Object json) {
        if (json instanceof String name) {
            return primitive(name);
        }
        String kind = member(String.class, json, "type");
        return switch (kind) {
            case "struct" -> {
                List<StructField> fields = new ArrayList<>();
                for (Object field : member(List.class, json, "fields")) {
                    fields.add(new StructField(
                            member(String.class, field, "name"),
                            type(member(Object.class, field, "type")),
                            member(Boolean.class, field, "nullable"),
                            metadata(((Map<?, ?>) field).get("metadata"))));
                }
                yield new StructType(fields);
            }
            case "array" ->
                new ArrayType(
                        type(member(Object.class, json, "elementType")), member(Boolean.class, json, "containsNull"));
            case "map" ->
                new MapType(
                        type(member(Object.class, json, "keyType")),
                        type(member(Object.class, json, "valueType")),
                        member(Boolean.class, json, "valueContainsNull"));
            default -> throw unsupported(kind);
        };
    }

    private static DataType primitive(String name) {
        if (name.startsWith("decimal")) {
            String[] parts = name.split("[(), ]+", -1);
            return parts.length < 3
                    ? DecimalType.USER_DEFAULT
                    : new DecimalType(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
        }
        if (name.equals(VoidColumns.NAME)) {
            return VoidColumns.TYPE;
        }
        if (name.equals("variant")) {
            return VariantType.VARIANT;
        }
        if (!BasePrimitiveType.isPrimitiveType(name)) {
            throw unsupported(name);
        }
        return BasePrimitiveType.createPrimitive(name);
    }

    private static FieldMetadata metadata(@Nullable Object json) {
        FieldMetadata.Builder builder = FieldMetadata.builder();
        if (json != null) {
            Map<?, ?> entries = as(Map.class, json, "metadata");
            entries.forEach((key, value) -> put(builder, (String) key, value));
        }
        return builder.build();
    }

    private static void put(FieldMetadata.Builder builder, String key, @Nullable Object value) {
        if (value instanceof String text) {
            builder.putString(key, text);
        } else if (value instanceof Long number) {
            builder.putLong(key, number);
        } else if (value instanceof Number number) {
            builder.putDouble(key, number.doubleValue());
        } else if (value instanceof Boolean flag) {
            builder.putBoolean(key, flag);
        } else if (value instanceof Map<?, ?>) {
            builder.putFieldMetadata(key, metadata(value));
        } else if (value instanceof List<?> list) {
            putArray(builder, key, list);
        } else {
            builder.putNull(key);
        }
    }

    private static void putArray(FieldMetadata.Builder builder, String key, List<?> list) {
        if (list.stream().allMatch(Long.class::isInstance)) {
            builder.putLongArray(key, list.stream().map(Long.class::cast).toArray(Long[]::new));
        } else if (list.get(0) instanceof Number) {
            builder.putDoubleArray(
                    key,
                    list.stream()
                            .map(item -> as(Number.class, item, key).doubleValue())
                            .toArray(Double[]::new));
        } else if (list.get(0) instanceof Boolean) {
            builder.putBooleanArray(
                    key,
                    list.stream()
                            .map(item -> item == null ? null : as(Boolean.class, item, key))
                            .toArray(Boolean[]::new));
        } else if (list.get(0) instanceof Map<?, ?>) {
            builder.putFieldMetadataArray(
                    key, list.stream().map(SchemaJson::metadata).toArray(FieldMetadata[]::new));
        } else {
            builder.putStringArray(
                    key,
                    list.stream()
                            .map(item -> item == null ? null : as(String.class, item, key))
                            .toArray(String[]::new));
        }
    }

    private static <T> T member(Class<T> type, @Nullable Object json, String name) {
        return as(type, json instanceof Map<?, ?> object ? object.get(name) : null, name);
    }

    private static <T> T as(Class<T> type, @Nullable Object value, String name) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException(
                    "\"" + name + "\" " + (value == null ? "is missing." : "has a value of the wrong type."));
        }
        return type.cast(value);
    }

    private static UnsupportedFeatureException unsupported(String type) {
        return new UnsupportedFeatureException(
                "The table has a column of type " + type + ", which Silt does not support.");
    }
}
