package dev.silt.columnar.compute;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Java values, as from {@link Vector#get}, to and from text. */
public final class ValueText {
    // BigDecimal parses in quadratic time, and no number that fits a type needs more.
    private static final int LONGEST_NUMBER = 2_000;
    private static final int LONGEST_QUOTE = 100;

    private ValueText() {}

    /** The value as {@code CAST(value AS STRING)} gives it. */
    public static String format(DataType type, @Nullable Object value) {
        if (value == null) {
            return "null";
        }
        return switch (Kind.of(type)) {
            case TIMESTAMP, TIMESTAMP_NTZ -> DateTimeText.formatTimestamp(Values.toLong(type, value));
            case DECIMAL, WIDE_DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> new String((byte[]) value, StandardCharsets.UTF_8);
            case ARRAY, MAP, STRUCT -> formatNested(type, value);
            default -> value.toString();
        };
    }

    /** The value for a message: cut short if long, and in quotes if it is text. */
    public static String quote(DataType type, @Nullable Object value) {
        String cut = shorten(format(type, value));
        return value instanceof String || value instanceof byte[] ? '"' + cut + '"' : cut;
    }

    /** The same for a row of a vector. It copies only the start of a long string. */
    public static String quote(Vector vector, int row) {
        if (vector instanceof BytesVector bytes && vector.kind() != Kind.WIDE_DECIMAL && !vector.isNull(row)) {
            int end = Math.min(bytes.end(row), bytes.start(row) + 4 * (LONGEST_QUOTE + 1));
            return quote(vector.type(), Values.fromBytes(vector.type(), bytes.data(), bytes.start(row), end));
        }
        return quote(vector.type(), vector.get(row));
    }

    /** The text, cut short if it is too long for a message. */
    public static String shorten(String text) {
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    /** Turns an error's message into a clause for another message: lower-case first letter, and no full stop. */
    public static String asClause(SiltException error) {
        String message = String.valueOf(error.getMessage());
        return Character.toLowerCase(message.charAt(0)) + message.substring(1).replaceFirst("\\.$", "");
    }

    /**
     * Parses a value of a primitive type, or returns null if the text is invalid. Unlike CAST, it does not round a
     * decimal or ignore a time of day or zone.
     */
    public static @Nullable Object parse(DataType type, String text) {
        Kind kind = Kind.of(type);
        try {
            return switch (kind) {
                case BOOLEAN ->
                    text.equalsIgnoreCase("true")
                            ? Boolean.TRUE
                            : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
                case BYTE -> Byte.valueOf(text);
                case SHORT -> Short.valueOf(text);
                case INT -> Integer.valueOf(text);
                case LONG -> Long.valueOf(text);
                case FLOAT -> Float.valueOf(javaFloating(text));
                case DOUBLE -> Double.valueOf(javaFloating(text));
                case DECIMAL, WIDE_DECIMAL -> parseDecimal((DecimalType) type, text, RoundingMode.UNNECESSARY);
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> parseDateTime(type, text.getBytes(StandardCharsets.UTF_8));
                case STRING -> text;
                case BINARY -> text.getBytes(StandardCharsets.UTF_8);
                case VARIANT, ARRAY, MAP, STRUCT -> null;
            };
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** The decimal at the type's scale, or null if the text is no number or does not fit with this rounding. */
    public static @Nullable BigDecimal parseDecimal(DecimalType type, String text, RoundingMode rounding) {
        try {
            return text.length() > LONGEST_NUMBER ? null : fit(new BigDecimal(text), type, rounding);
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    /** The decimal at the type's scale. Throws {@link ArithmeticException} if it does not fit with this rounding. */
    public static BigDecimal fit(BigDecimal value, DecimalType type, RoundingMode rounding) {
        long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
        if (wholeDigits <= type.getPrecision() - type.getScale()) {
            // Rescaling a value like 1e-999999999 would take minutes, so use a small stand-in that rounds the same way.
            boolean tiny = value.signum() == 0 || wholeDigits < -type.getScale() - 1;
            BigDecimal scaled = (tiny ? BigDecimal.valueOf(value.signum(), type.getScale() + 2) : value)
                    .setScale(type.getScale(), rounding);
            if (scaled.precision() <= type.getPrecision()) {
                return scaled;
            }
        }
        throw new ArithmeticException("too many digits");
    }

    /** Respells the words for infinity and NaN as Java's parsers want them. */
    private static String javaFloating(String text) {
        if (text.isEmpty() || text.charAt(text.length() - 1) <= '9') {
            return text;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            case "nan" -> "NaN";
            default -> text;
        };
    }

    private static @Nullable Object parseDateTime(DataType type, byte[] text) {
        long value = type instanceof DateType
                ? DateTimeText.parseDate(text, 0, text.length)
                : type instanceof TimestampType
                        ? DateTimeText.parseTimestamp(text, 0, text.length)
                        : DateTimeText.parseLocalTimestamp(text, 0, text.length);
        return value == DateTimeText.INVALID ? null : Values.fromLong(type, value);
    }

    private static String formatNested(DataType type, Object value) {
        if (type instanceof ArrayType array) {
            StringBuilder text = new StringBuilder("[");
            String separator = "";
            for (Object element : (List<?>) value) {
                text.append(separator).append(format(array.getElementType(), element));
                separator = ", ";
            }
            return text.append(']').toString();
        }
        List<String> parts = new ArrayList<>();
        Map<?, ?> entries = (Map<?, ?>) value;
        if (type instanceof MapType map) {
            entries.forEach((key, entry) ->
                    parts.add(format(map.getKeyType(), key) + " -> " + format(map.getValueType(), entry)));
        } else {
            ((StructType) type)
                    .fields()
                    .forEach(field -> parts.add(format(field.getDataType(), entries.get(field.getName()))));
        }
        return "{" + String.join(", ", parts) + "}";
    }
}
