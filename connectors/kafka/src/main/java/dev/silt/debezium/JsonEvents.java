package dev.silt.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.debezium.ConnectType.Base;
import dev.silt.debezium.ConnectType.Field;
import dev.silt.table.messages.Message;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes change events that Kafka Connect's {@code JsonConverter} wrote, with or without the schema envelope. */
public final class JsonEvents implements EventEncoding {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    // Base64 takes four characters for three bytes.
                    .maxStringLength(Limits.VALUE_BYTES / 3 * 4 + 4)
                    .maxNestingDepth(Limits.NESTING_DEPTH)
                    .build())
            .build();
    private static final Map<String, Base> BASES = Map.ofEntries(
            Map.entry("int8", Base.INT8),
            Map.entry("int16", Base.INT16),
            Map.entry("int32", Base.INT32),
            Map.entry("int64", Base.INT64),
            Map.entry("float", Base.FLOAT32),
            Map.entry("double", Base.FLOAT64),
            Map.entry("boolean", Base.BOOLEAN),
            Map.entry("string", Base.STRING),
            Map.entry("bytes", Base.BYTES),
            Map.entry("array", Base.ARRAY),
            Map.entry("map", Base.MAP),
            Map.entry("struct", Base.STRUCT));
    private static final Pattern TRUNCATION = Pattern.compile("\"op\"\\s*:\\s*\"t\"");
    /** No column holds a number with a larger exponent, and arithmetic on one could take minutes. */
    private static final int LARGEST_SCALE = 1000;

    private final Reader keys = new Reader();
    private final Reader values = new Reader();

    @Override
    public Datum key(Message message) {
        return keys.read(message.key());
    }

    @Override
    public Datum value(Message message) {
        return values.read(message.value());
    }

    // Lines of standard input never have a key, so a text search avoids parsing every one of them twice.
    @Override
    public boolean mayTruncate(Message message) {
        byte[] value = message.value();
        if (message.key() != null || value == null) {
            return false;
        }
        String text = new String(value, StandardCharsets.ISO_8859_1);
        // The plain search is many times faster than the pattern, and rules out nearly every event.
        return text.contains("\"t\"") && TRUNCATION.matcher(text).find();
    }

    /** Reads one JSON text, such as a header's. */
    static Datum parse(byte[] json) {
        return new Reader().read(json);
    }

    /**
     * Parses messages and caches the last schema. The schema is most of a message's bytes, so it is skipped if they are
     * unchanged.
     */
    private static final class Reader {
        /** The start of the last message that had a schema, up to its payload. */
        private byte[] schemaPrefix = new byte[0];

        private @Nullable ConnectType type;

        Datum read(byte @Nullable [] json) {
            try {
                return json == null ? Datum.NULL : hasLastSchema(json) ? payload(json) : whole(json);
            } catch (IOException e) {
                String problem = e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.getMessage();
                throw new BadRowException(
                        "message",
                        null,
                        json != null && json.length > 0 && json[0] == 0
                                ? "it starts with a zero byte, as Avro from a schema registry does. Name the registry"
                                : "it is not JSON: " + problem);
            } catch (BadValueException e) {
                throw e.at(row -> "message");
            }
        }

        private boolean hasLastSchema(byte[] json) {
            return schemaPrefix.length > 0
                    && json.length > schemaPrefix.length + 2
                    && json[json.length - 1] == '}'
                    && json[json.length - 2] == '}'
                    && Arrays.equals(json, 0, schemaPrefix.length, schemaPrefix, 0, schemaPrefix.length);
        }

        private Datum payload(byte[] json) throws IOException {
            try (JsonParser parser =
                    JSON.createParser(json, schemaPrefix.length, json.length - 1 - schemaPrefix.length)) {
                parser.nextToken();
                Object payload = value(parser);
                requireEnd(parser);
                return new Datum(type, payload);
            }
        }

        private Datum whole(byte[] json) throws IOException {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            long payloadStart = 0;
            try (JsonParser parser = JSON.createParser(json)) {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    Object value = value(parser);
                    requireEnd(parser);
                    return new Datum(null, value);
                }
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    payloadStart = name.equals("payload")
                            ? parser.currentTokenLocation().getByteOffset()
                            : 0;
                    members.put(name, value(parser));
                }
                requireEnd(parser);
            }
            Object schema = members.get("schema");
            if (members.size() != 2
                    || !members.containsKey("payload")
                    || !(schema instanceof Map || (schema == null && members.containsKey("schema")))) {
                return new Datum(null, members);
            }
            type = schema == null ? null : type(schema);
            schemaPrefix = Arrays.copyOf(json, (int) Math.max(0, payloadStart));
            return new Datum(type, members.get("payload"));
        }
    }

    private static void requireEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw new IOException("there is more after its first value");
        }
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                members.put(name, value(parser));
            }
            return members;
        } else if (token == JsonToken.START_ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(parser));
            }
            return elements;
        } else if (token == null) {
            throw new IOException("it is empty");
        }
        return switch (token) {
            case VALUE_STRING -> parser.getText();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            default -> null;
        };
    }

    private static Number fraction(JsonParser parser) throws IOException {
        BigDecimal number = parser.getDecimalValue();
        if (Math.abs((long) number.scale()) > LARGEST_SCALE) {
            throw new BadValueException(0, BadValueException.show(number) + " fits no column");
        }
        // BigDecimal has no negative zero, so zeros are read as doubles.
        return number.signum() == 0 ? (Number) Double.valueOf(parser.getText()) : number;
    }

    private static ConnectType type(@Nullable Object json) {
        Map<?, ?> schema = Datum.as(Map.class, json, "a schema of Kafka Connect");
        Base base = BASES.get(String.valueOf(schema.get("type")));
        if (base == null) {
            throw new BadValueException(
                    0, "its schema has the unknown type " + BadValueException.show(schema.get("type")));
        }
        Map<String, String> parameters = new HashMap<>();
        if (schema.get("parameters") instanceof Map<?, ?> given) {
            given.forEach((key, value) -> parameters.put(String.valueOf(key), String.valueOf(value)));
        }
        List<ConnectType> parts = switch (base) {
            case ARRAY -> List.of(type(schema.get("items")));
            case MAP -> List.of(type(schema.get("keys")), type(schema.get("values")));
            default -> List.of();
        };
        List<Field> fields = new ArrayList<>();
        if (base == Base.STRUCT) {
            for (Object field : Datum.as(List.class, schema.get("fields"), "a list of fields")) {
                ConnectType type = type(field);
                String name = Datum.as(String.class, ((Map<?, ?>) field).get("field"), "the name of a field");
                fields.add(new Field(
                        name,
                        type,
                        struct -> Datum.as(Map.class, struct, "an object").get(name)));
            }
        }
        return new ConnectType(
                base, schema.get("name") instanceof String name ? name : null, parameters, parts, fields);
    }
}
