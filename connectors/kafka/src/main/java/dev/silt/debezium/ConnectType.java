package dev.silt.debezium;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka Connect schema, whether it came as JSON, as Avro or as Connect's own object. Equality is identity, and
 * conversions are cached by it, so callers should reuse one instance for each schema.
 */
public final class ConnectType {
    /** How a value is stored. The names are those of Connect's own types. */
    public enum Base {
        INT8,
        INT16,
        INT32,
        INT64,
        FLOAT32,
        FLOAT64,
        BOOLEAN,
        STRING,
        BYTES,
        ARRAY,
        MAP,
        STRUCT
    }

    /** A field of a struct, with the function that reads its value from a struct. */
    public record Field(String name, ConnectType type, Function<Object, @Nullable Object> reader) {}

    final Base base;
    /** The name of the logical type, or else empty. */
    final String name;

    final Map<String, String> parameters;
    /** An array's element, or a map's key and value. */
    final List<ConnectType> parts;

    final Map<String, Field> fields = new LinkedHashMap<>();

    public ConnectType(
            Base base,
            @Nullable String name,
            @Nullable Map<String, String> parameters,
            List<ConnectType> parts,
            List<Field> fields) {
        this.base = base;
        this.name = name == null ? "" : name;
        this.parameters = parameters == null ? Map.of() : parameters;
        this.parts = parts;
        fields.forEach(field -> this.fields.put(field.name(), field));
    }
}
