package dev.silt.debezium;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.debezium.ConnectType.Base;
import dev.silt.debezium.ConnectType.Field;
import dev.silt.table.messages.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decodes change events that Kafka Connect's Avro converters wrote. Their schemas carry Connect's types in properties
 * whose names start with {@code connect.}.
 */
public final class AvroEvents implements EventEncoding {
    private static final int MOST_SCHEMAS = 1024;

    private final Function<byte[], ? extends @Nullable Object> reader;
    private final Map<Schema, ConnectType> types = new HashMap<>();

    /** {@code reader} decodes a message's bytes into an Avro record. */
    public AvroEvents(Function<byte[], ? extends @Nullable Object> reader) {
        this.reader = reader;
    }

    @Override
    public Datum key(Message message) {
        byte[] key = message.key();
        // Connect has a separate converter for keys, which is often left as JSON when the values are Avro.
        return key != null && key.length > 0 && key[0] == '{' ? JsonEvents.parse(key) : read(key);
    }

    @Override
    public Datum value(Message message) {
        return read(message.value());
    }

    private Datum read(byte @Nullable [] bytes) {
        Object value = bytes == null ? null : reader.apply(bytes);
        if (!(value instanceof IndexedRecord record)) {
            return new Datum(null, value);
        }
        if (types.size() > MOST_SCHEMAS) {
            types.clear();
        }
        return new Datum(types.computeIfAbsent(record.getSchema(), schema -> type(schema, 0)), record);
    }

    private static ConnectType type(Schema declared, int depth) {
        if (depth > Limits.NESTING_DEPTH) {
            throw new BadRowException("message", null, "its schema contains itself, or is nested too deeply");
        }
        Schema schema = withoutNull(declared);
        Map<String, String> parameters = new HashMap<>();
        if (schema.getObjectProp("connect.parameters") instanceof Map<?, ?> given) {
            given.forEach((key, value) -> parameters.put(String.valueOf(key), String.valueOf(value)));
        }
        String name = schema.getProp("connect.name");
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            name = Conversions.DECIMAL;
            parameters.put(Conversions.SCALE, Integer.toString(decimal.getScale()));
            parameters.put(Conversions.PRECISION, Integer.toString(decimal.getPrecision()));
        } else if (name == null && schema.getLogicalType() != null) {
            name = schema.getLogicalType().getName();
        }
        List<ConnectType> parts = List.of();
        List<Field> fields = List.of();
        switch (schema.getType()) {
            case ARRAY -> parts = List.of(type(schema.getElementType(), depth + 1));
            case MAP ->
                parts = List.of(type(Schema.create(Schema.Type.STRING), depth), type(schema.getValueType(), depth + 1));
            case RECORD ->
                fields = schema.getFields().stream()
                        .map(field -> new Field(
                                field.name(),
                                type(field.schema(), depth + 1),
                                struct -> ((IndexedRecord) struct).get(field.pos())))
                        .toList();
            default -> {}
        }
        return new ConnectType(base(schema), name, parameters, parts, fields);
    }

    private static Schema withoutNull(Schema schema) {
        List<Schema> members = schema.isUnion()
                ? schema.getTypes().stream()
                        .filter(member -> member.getType() != Schema.Type.NULL)
                        .toList()
                : List.of();
        return members.size() == 1 ? members.get(0) : schema;
    }

    private static Base base(Schema schema) {
        String narrow = schema.getProp("connect.type");
        return switch (schema.getType()) {
            case INT -> "int8".equals(narrow) ? Base.INT8 : "int16".equals(narrow) ? Base.INT16 : Base.INT32;
            case LONG -> Base.INT64;
            case FLOAT -> Base.FLOAT32;
            case DOUBLE -> Base.FLOAT64;
            case BOOLEAN -> Base.BOOLEAN;
            case STRING, ENUM -> Base.STRING;
            case BYTES -> Base.BYTES;
            case ARRAY -> Base.ARRAY;
            case MAP -> Base.MAP;
            case RECORD -> Base.STRUCT;
            case FIXED, UNION, NULL ->
                throw new BadRowException(
                        "message", null, "its schema has a " + schema.getType() + ", which no change event has");
        };
    }
}
