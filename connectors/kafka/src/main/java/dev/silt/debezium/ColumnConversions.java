package dev.silt.debezium;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.variant.Variant;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts a value using the type of its table column, for messages that have no schema or whose schema gives another
 * type than the table's.
 */
final class ColumnConversions {
    private static final String SEND_SCHEMAS = "set value.converter.schemas.enable=true on Debezium's connector";
    private static final Pattern PLAIN_DECIMAL = Pattern.compile("-?\\d{1,200}(\\.\\d{1,200})?");
    /**
     * Matches padded Base64 that is short enough to be a decimal's unscaled bytes, which is how Connect's JSON has
     * decimals.
     */
    private static final Pattern BASE64_DECIMAL =
            Pattern.compile("([A-Za-z0-9+/]{4}){0,5}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)");

    private static final long YEAR_2000_MILLIS = 946_684_800_000L;
    private static final long YEAR_2100_MILLIS = 4_102_444_800_000L;

    private ColumnConversions() {}

    /** Adapts a value that was converted by the message's schema to a column of another type. */
    static @Nullable Object typed(@Nullable Object value, ConnectType type, DataType column) {
        if (value instanceof LocalDateTime time && column instanceof TimestampType) {
            return time.toInstant(ZoneOffset.UTC);
        } else if (value instanceof Instant time && column instanceof TimestampNTZType) {
            return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        }
        boolean needsParsing =
                column instanceof VariantType ? type.name.equals(Conversions.JSON) : column instanceof DecimalType;
        return value instanceof String && needsParsing ? untyped(value, column) : value;
    }

    /** Converts a value from JSON without a schema to the type of an existing column. */
    static @Nullable Object untyped(@Nullable Object value, DataType column) {
        try {
            return value == null ? null : read(value, column);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException | BadInputException e) {
            throw new BadValueException(0, BadValueException.show(value) + " is not " + TypeNames.withArticle(column));
        }
    }

    /**
     * Converts a value from JSON without a schema for a column that the table does not have yet. It rejects a value
     * that looks like an encoded decimal or timestamp, since the column would be created with the wrong type.
     */
    static @Nullable Object forNewColumn(@Nullable Object value) {
        if (isVariableScaleDecimal(value)) {
            return untyped(value, DecimalType.USER_DEFAULT);
        } else if (value instanceof List<?> list) {
            return list.stream().map(ColumnConversions::forNewColumn).toList();
        }
        boolean maybeDecimal =
                value instanceof String text && BASE64_DECIMAL.matcher(text).matches();
        if (maybeDecimal || (value instanceof Long number && mayBeTimestamp(number))) {
            throw new BadValueException(
                    0,
                    BadValueException.show(value) + " may be " + (maybeDecimal ? "a decimal or bytes" : "a timestamp")
                            + ", and the message has no schema that would tell. Declare the column in the table, or "
                            + SEND_SCHEMAS);
        }
        if (value instanceof Integer small) {
            return small.longValue();
        }
        return value instanceof BigDecimal ? untyped(value, DoubleType.DOUBLE) : value;
    }

    private static Object read(Object value, DataType column) {
        if (column instanceof DecimalType) {
            return decimal(value);
        } else if (column instanceof TimestampType || column instanceof TimestampNTZType) {
            if (value instanceof Number) {
                throw lacksSchema(value, "its unit", "time.precision.mode=isostring");
            }
            Instant time = Times.parse(value.toString());
            return column instanceof TimestampType ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        } else if (column instanceof DateType) {
            return value instanceof String text ? LocalDate.parse(text, DateTimeFormatter.ISO_DATE) : Times.date(value);
        } else if (column instanceof StringType && value instanceof Number) {
            throw lacksSchema(value, "whether it is a time of day", "time.precision.mode=isostring");
        } else if (column instanceof BinaryType) {
            return Conversions.bytes(value);
        } else if (column instanceof DoubleType) {
            return Conversions.toDouble(value);
        } else if (column instanceof FloatType) {
            return Conversions.toFloat(value);
        } else if (column instanceof VariantType && value instanceof String json) {
            return Placeholders.isText(json) ? Placeholders.TEXT : Variant.parse(json);
        } else if (column instanceof ArrayType array && value instanceof List<?> list) {
            List<@Nullable Object> elements = new ArrayList<>();
            list.forEach(element -> elements.add(untyped(element, array.getElementType())));
            return elements;
        } else if (column instanceof StructType struct && value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
            map.forEach((name, field) -> {
                int index = struct.indexOf(name.toString());
                fields.put(
                        name,
                        index < 0 ? field : untyped(field, struct.at(index).getDataType()));
            });
            return fields;
        }
        return value;
    }

    private static Object decimal(Object value) {
        if (isVariableScaleDecimal(value)) {
            return Conversions.variableScaleDecimal(new Datum(null, value));
        } else if (!(value instanceof String text)) {
            return value;
        } else if (PLAIN_DECIMAL.matcher(text).matches()) {
            return new BigDecimal(text);
        } else if (text.length() % 4 == 0) {
            throw lacksSchema(value, "its scale", "decimal.handling.mode=string");
        }
        throw new IllegalArgumentException();
    }

    private static boolean isVariableScaleDecimal(@Nullable Object value) {
        return value instanceof Map<?, ?> map && map.keySet().equals(Set.of(Conversions.SCALE, "value"));
    }

    /** Whether it is a time in this century, in milliseconds, microseconds or nanoseconds. */
    private static boolean mayBeTimestamp(long number) {
        return LongStream.of(number, number / 1000, number / 1_000_000)
                .anyMatch(millis -> millis >= YEAR_2000_MILLIS && millis < YEAR_2100_MILLIS);
    }

    private static BadValueException lacksSchema(Object value, String fact, String alternative) {
        return new BadValueException(
                0,
                BadValueException.show(value) + " cannot be decoded, since the message has no schema that tells " + fact
                        + ". To mend that, " + SEND_SCHEMAS + ", or " + alternative);
    }
}
