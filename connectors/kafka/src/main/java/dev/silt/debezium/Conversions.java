package dev.silt.debezium;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Entries;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.generic.GenericEnumSymbol;
import org.jspecify.annotations.Nullable;

/**
 * Maps each Kafka Connect and Debezium type to a Delta type, and converts its values to the Java objects that a write
 * takes.
 */
final class Conversions {
    static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    static final String JSON = "io.debezium.data.Json";
    static final String SCALE = "scale";
    static final String PRECISION = "connect.decimal.precision";

    private static final DecimalType ANY_DECIMAL = new DecimalType(Limits.DECIMAL_DIGITS, 18);
    /** PostgreSQL's largest. Arithmetic on a far larger one could take minutes. */
    private static final int LARGEST_SCALE = 16_383;

    /** A column's type, and the function that gives its values. */
    record Conversion(DataType type, UnaryOperator<Object> function) {
        @Nullable
        Object apply(@Nullable Object value) {
            try {
                return value == null ? null : function.apply(value);
            } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
                throw new BadValueException(
                        0, BadValueException.show(value) + " is not " + TypeNames.withArticle(type));
            }
        }
    }

    private Conversions() {}

    // The short names are Avro's logical types.
    static Conversion of(ConnectType type) {
        return switch (type.name) {
            case DECIMAL -> decimal(type.parameters);
            case "io.debezium.data.VariableScaleDecimal" ->
                new Conversion(ANY_DECIMAL, value -> variableScaleDecimal(new Datum(type, value)));
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date", "date" ->
                new Conversion(DateType.DATE, Times::date);
            case "io.debezium.time.IsoDate" ->
                new Conversion(DateType.DATE, value -> LocalDate.parse(value.toString(), DateTimeFormatter.ISO_DATE));
            case "io.debezium.time.Timestamp", "local-timestamp-millis" -> localTimestamp(ChronoUnit.MILLIS);
            case "io.debezium.time.MicroTimestamp", "local-timestamp-micros" -> localTimestamp(ChronoUnit.MICROS);
            case "io.debezium.time.NanoTimestamp" -> localTimestamp(ChronoUnit.NANOS);
            case "io.debezium.time.IsoTimestamp" ->
                new Conversion(
                        TimestampNTZType.TIMESTAMP_NTZ,
                        value -> LocalDateTime.ofInstant(Times.parse(value.toString()), ZoneOffset.UTC));
            case "io.debezium.time.ZonedTimestamp" ->
                new Conversion(TimestampType.TIMESTAMP, value -> Times.parse(value.toString()));
            case "org.apache.kafka.connect.data.Timestamp", "timestamp-millis" ->
                new Conversion(TimestampType.TIMESTAMP, value -> Times.instant(value, ChronoUnit.MILLIS));
            case "timestamp-micros" ->
                new Conversion(TimestampType.TIMESTAMP, value -> Times.instant(value, ChronoUnit.MICROS));
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time", "time-millis" ->
                time(ChronoUnit.MILLIS);
            case "io.debezium.time.MicroTime", "time-micros" -> time(ChronoUnit.MICROS);
            case "io.debezium.time.NanoTime" -> time(ChronoUnit.NANOS);
            default -> plain(type);
        };
    }

    /**
     * Decodes Debezium's {@code VariableScaleDecimal}: a struct of a {@code scale} and the bytes of an unscaled
     * {@code value}.
     */
    static BigDecimal variableScaleDecimal(Datum struct) {
        return new BigDecimal(
                new BigInteger(bytes(struct.field("value").value())),
                scale(struct.field(SCALE).value()));
    }

    /** Returns the bytes of a buffer, an array, or a Base64 string as JSON has them. */
    static byte[] bytes(@Nullable Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return value instanceof String text ? Base64.getDecoder().decode(text) : Datum.as(byte[].class, value, "bytes");
    }

    static double toDouble(Object value) {
        // JSON has no numbers for NaN and the infinities, so those come as strings.
        double number = value instanceof String text
                ? Double.parseDouble(text)
                : Datum.as(Number.class, value, "a number").doubleValue();
        if (Double.isInfinite(number)
                && !(value instanceof String || value instanceof Double || value instanceof Float)) {
            throw new ArithmeticException();
        }
        return number;
    }

    static float toFloat(Object value) {
        double wide = toDouble(value);
        float number = value instanceof Number exact ? exact.floatValue() : (float) wide;
        if (Float.isInfinite(number) && !Double.isInfinite(wide)) {
            throw new ArithmeticException();
        }
        return number;
    }

    // Numbers pass unchanged, since the write checks that they fit their columns.
    private static Conversion plain(ConnectType type) {
        return switch (type.base) {
            case INT8 -> new Conversion(ByteType.BYTE, value -> value);
            case INT16 -> new Conversion(ShortType.SHORT, value -> value);
            case INT32 -> new Conversion(IntegerType.INTEGER, value -> value);
            case INT64 ->
                new Conversion(LongType.LONG, value -> value instanceof Integer small ? (Object) (long) small : value);
            case FLOAT32 -> new Conversion(FloatType.FLOAT, Conversions::toFloat);
            case FLOAT64 -> new Conversion(DoubleType.DOUBLE, Conversions::toDouble);
            case BOOLEAN -> new Conversion(BooleanType.BOOLEAN, value -> value);
            case STRING ->
                new Conversion(
                        StringType.STRING,
                        value -> value instanceof CharSequence || value instanceof GenericEnumSymbol
                                ? value.toString()
                                : Datum.as(String.class, value, "a string"));
            case BYTES -> new Conversion(BinaryType.BINARY, Conversions::bytes);
            case ARRAY -> array(of(type.parts.get(0)));
            case MAP -> map(of(type.parts.get(0)), of(type.parts.get(1)));
            case STRUCT -> struct(List.copyOf(type.fields.values()));
        };
    }

    private static Conversion localTimestamp(ChronoUnit unit) {
        return new Conversion(
                TimestampNTZType.TIMESTAMP_NTZ,
                value -> LocalDateTime.ofInstant(Times.instant(value, unit), ZoneOffset.UTC));
    }

    private static Conversion time(ChronoUnit unit) {
        return new Conversion(StringType.STRING, value -> Times.timeOfDay(value, unit));
    }

    private static Conversion decimal(Map<String, String> parameters) {
        int scale = scale(parameters.get(SCALE));
        int precision = parameters.containsKey(PRECISION) ? scale(parameters.get(PRECISION)) : Limits.DECIMAL_DIGITS;
        // A negative scale adds zeros before the point, and one above the precision adds them after it.
        int digits = Math.max(1, Math.max(precision - Math.min(0, scale), scale));
        int fraction = Math.max(0, scale);
        DecimalType type = digits <= Limits.DECIMAL_DIGITS
                ? new DecimalType(digits, fraction)
                : new DecimalType(Limits.DECIMAL_DIGITS, Math.min(fraction, ANY_DECIMAL.getScale()));
        return new Conversion(
                type, value -> value instanceof Number ? value : new BigDecimal(new BigInteger(bytes(value)), scale));
    }

    private static int scale(@Nullable Object given) {
        try {
            int scale = Integer.parseInt(String.valueOf(given));
            if (scale >= -LARGEST_SCALE && scale <= LARGEST_SCALE) {
                return scale;
            }
            throw new BadValueException(0, "a decimal's scale or precision of " + scale + " fits no column");
        } catch (NumberFormatException e) {
            throw new BadValueException(0, "a decimal's scale or precision is " + BadValueException.show(given));
        }
    }

    private static Conversion array(Conversion element) {
        return new Conversion(new ArrayType(element.type(), true), value -> {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object item : Datum.as(Collection.class, value, "an array")) {
                elements.add(element.apply(item));
            }
            return elements;
        });
    }

    private static Conversion map(Conversion key, Conversion element) {
        return new Conversion(new MapType(key.type(), element.type(), true), value -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            if (value instanceof Map<?, ?> map) {
                map.forEach((name, item) -> entries.put(key.apply(name), element.apply(item)));
                return entries;
            }
            // JSON has a map whose keys are not strings as an array of pairs.
            for (Object entry : Datum.as(List.class, value, "a map")) {
                if (!(entry instanceof List<?> pair) || pair.size() != 2) {
                    throw new IllegalArgumentException();
                }
                entries.put(key.apply(pair.get(0)), element.apply(pair.get(1)));
            }
            return entries;
        });
    }

    private static Conversion struct(List<ConnectType.Field> fields) {
        if (fields.isEmpty()) {
            // Parquet cannot store a struct without fields, so a boolean records that it was not null.
            return new Conversion(BooleanType.BOOLEAN, value -> true);
        }
        List<Conversion> conversions =
                fields.stream().map(field -> of(field.type())).toList();
        List<StructField> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            columns.add(new StructField(fields.get(i).name(), conversions.get(i).type(), true));
        }
        return new Conversion(new StructType(columns), value -> {
            @Nullable Object[] pairs = new Object[2 * fields.size()];
            for (int i = 0; i < fields.size(); i++) {
                ConnectType.Field field = fields.get(i);
                pairs[2 * i] = field.name();
                try {
                    pairs[2 * i + 1] = conversions.get(i).apply(field.reader().apply(value));
                } catch (BadValueException e) {
                    throw e.inField(field.name());
                }
            }
            return new Entries(pairs);
        });
    }
}
