package dev.silt.jackson;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.IsoTimes;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Converts JSON's strings and numbers to Delta's types, such as dates and decimals, that JSON does not have. */
final class JsonScalars {
    /** No column holds a longer number or a larger exponent, and arithmetic on one could take minutes. */
    private static final int MOST_DIGITS = 1000;

    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int LONGEST_TIMESTAMP = "2024-01-31T09:30:00.123456+01:00".length();
    private static final int NANOS_DIGIT = "2024-01-31T09:30:00.123456".length();

    private JsonScalars() {}

    /**
     * Returns a date or timestamp if the text is one in ISO 8601 with at most microsecond precision, and otherwise the
     * text.
     */
    static Object infer(String text) {
        if (text.length() < DATE_LENGTH || text.length() > LONGEST_TIMESTAMP || text.charAt(4) != '-') {
            return text;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        long days = IsoTimes.date(bytes, 0, bytes.length);
        if (days != DateTimeText.INVALID) {
            return LocalDate.ofEpochDay(days);
        }
        long micros = IsoTimes.timestamp(bytes, 0, bytes.length, true);
        return micros == DateTimeText.INVALID || hasNanos(text) ? text : Values.instant(micros);
    }

    private static boolean hasNanos(String timestamp) {
        int point = timestamp.indexOf('.');
        return point >= 0
                && timestamp.length() > NANOS_DIGIT
                && timestamp.substring(point + 1, NANOS_DIGIT + 1).chars().allMatch(Character::isDigit);
    }

    /** Parses text as a value of a type. Throws {@link BadValueException} if it is not one. */
    static Object parse(String text, DataType type) {
        Kind kind = Kind.of(type);
        try {
            if (Cast.isTemporal(kind)) {
                return time(text.getBytes(StandardCharsets.UTF_8), type);
            } else if (kind.isFloating() && (text.equals("NaN") || text.endsWith("Infinity"))) {
                return Double.valueOf(text);
            } else if (Cast.isNumeric(kind) && text.length() <= MOST_DIGITS) {
                return number(new BigDecimal(text), type);
            } else if (kind == Kind.BOOLEAN && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
                return Boolean.valueOf(text);
            }
            return kind == Kind.BINARY ? Base64.getDecoder().decode(text) : text;
        } catch (IllegalArgumentException e) {
            throw new BadValueException(
                    0,
                    BadValueException.show(text) + " is not " + TypeNames.withArticle(type)
                            + (Cast.isTemporal(kind) ? " in ISO 8601" : kind == Kind.BINARY ? " in Base64" : ""));
        }
    }

    /**
     * Adapts a number to its column. Integers become longs unless the column is an INT, and fractions are rounded to
     * the nearest value of a FLOAT or DOUBLE column.
     */
    static Object number(Number number, @Nullable DataType type) {
        if (number instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) > MOST_DIGITS) {
            throw new BadValueException(0, BadValueException.show(decimal) + " fits no column");
        }
        if (number instanceof Double || number instanceof BigDecimal) {
            Number nearest = type instanceof FloatType
                    ? (Number) number.floatValue()
                    : type instanceof DoubleType ? (Number) number.doubleValue() : number;
            // A number that would overflow or underflow is passed on unchanged, so that the write rejects it.
            return Double.isInfinite(nearest.doubleValue()) || nearest.doubleValue() == 0 ? number : nearest;
        }
        boolean widens = (number instanceof Integer || number instanceof Short) && !(type instanceof IntegerType);
        return widens ? (Object) number.longValue() : number;
    }

    private static Object time(byte[] text, DataType type) {
        long value = switch (Kind.of(type)) {
            case DATE -> DateTimeText.parseDate(text, 0, text.length);
            case TIMESTAMP -> DateTimeText.parseTimestamp(text, 0, text.length);
            default -> DateTimeText.parseLocalTimestamp(text, 0, text.length);
        };
        if (value == DateTimeText.INVALID) {
            throw new IllegalArgumentException();
        }
        return Values.fromLong(type, value);
    }
}
