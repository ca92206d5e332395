package dev.silt.peer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Java values as JSON that loses nothing. A single value is a string that starts with its type ({@code "int:5"}), a list
 * is an array, and a map or struct is <code>{"entries": [[key, value], ...]}</code>.
 */
final class Wire {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private Wire() {}

    static String write(Object value) throws IOException {
        return JSON.writeValueAsString(encode(value));
    }

    static Object read(String line) throws IOException {
        return Objects.requireNonNull(decode(JSON.readTree(line)));
    }

    private static JsonNode encode(@Nullable Object value) {
        if (value instanceof List<?> list) {
            ArrayNode array = NODES.arrayNode();
            list.forEach(element -> array.add(encode(element)));
            return array;
        }
        if (value instanceof Map<?, ?> map) {
            ArrayNode entries = NODES.arrayNode();
            map.forEach((key, entry) -> entries.addArray().add(encode(key)).add(encode(entry)));
            return NODES.objectNode().set("entries", entries);
        }
        return value == null ? NODES.nullNode() : NODES.textNode(text(value));
    }

    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "binary:" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof LocalDate date) {
            return "date:" + date.toEpochDay();
        }
        if (value instanceof Instant instant) {
            return "timestamp:" + micros(instant);
        }
        if (value instanceof LocalDateTime time) {
            return "timestamp_ntz:" + micros(time.toInstant(ZoneOffset.UTC));
        }
        return switch (value.getClass().getSimpleName()) {
                    case "Boolean" -> "boolean:";
                    case "Byte" -> "byte:";
                    case "Short" -> "short:";
                    case "Integer" -> "int:";
                    case "Long" -> "long:";
                    case "Float" -> "float:";
                    case "Double" -> "double:";
                    case "BigDecimal" -> "decimal:";
                    default -> "string:";
                }
                + value;
    }

    private static @Nullable Object decode(JsonNode node) {
        if (node.isArray()) {
            List<@Nullable Object> list = new ArrayList<>();
            node.forEach(element -> list.add(decode(element)));
            return list;
        }
        if (node.isObject()) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            node.get("entries").forEach(entry -> map.put(decode(entry.get(0)), decode(entry.get(1))));
            return map;
        }
        return node.isNull() ? null : value(node.textValue());
    }

    private static Object value(String typed) {
        int colon = typed.indexOf(':');
        String text = typed.substring(colon + 1);
        return switch (typed.substring(0, colon)) {
            case "boolean" -> Boolean.valueOf(text);
            case "byte" -> Byte.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "decimal" -> new BigDecimal(text);
            case "date" -> LocalDate.ofEpochDay(Long.parseLong(text));
            case "timestamp" -> instant(text);
            case "timestamp_ntz" -> LocalDateTime.ofInstant(instant(text), ZoneOffset.UTC);
            case "binary" -> HexFormat.of().parseHex(text);
            case "string" -> text;
            default -> throw new IllegalArgumentException("Unknown type in " + typed);
        };
    }

    private static long micros(Instant instant) {
        return instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
    }

    private static Instant instant(String micros) {
        return Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS);
    }
}
