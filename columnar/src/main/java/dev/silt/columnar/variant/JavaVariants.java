package dev.silt.columnar.variant;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Converts between variants and Java values. A value that a variant cannot hold gives a {@link BadInputException}. */
@Internal
public final class JavaVariants {
    private static final int NANOS_PER_MICRO = 1000;

    private final Function<Object, @Nullable Object> others;

    private JavaVariants(Function<Object, @Nullable Object> others) {
        this.others = others;
    }

    /**
     * Encodes a Java value as the bytes of a variant.
     *
     * @param others converts an object of any other class, such as a record, to a value that a variant can hold, or
     *     returns null if it cannot
     */
    public static byte[] encode(@Nullable Object value, Function<Object, @Nullable Object> others) {
        if (value instanceof dev.silt.columnar.variant.Variant variant) {
            return variant.bytes;
        }
        VariantBuilder builder = new VariantBuilder();
        try {
            new JavaVariants(others).append(value, builder, 0);
        } catch (ArithmeticException e) {
            throw new BadInputException("A date or time is outside the range that a variant holds.", e);
        }
        return VariantBytes.of(builder);
    }

    /** The Java value, as {@link dev.silt.columnar.variant.Variant#toJava} describes it. */
    public static @Nullable Object decode(Variant variant) {
        return decode(variant, 0);
    }

    private static @Nullable Object decode(Variant variant, int depth) {
        return switch (variant.getType()) {
            case OBJECT -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(i);
                    fields.put(field.key, decode(field.value, VariantBytes.deeper(depth)));
                }
                yield fields;
            }
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (int i = 0; i < variant.numArrayElements(); i++) {
                    elements.add(decode(variant.getElementAtIndex(i), VariantBytes.deeper(depth)));
                }
                yield elements;
            }
            case NULL -> null;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> variant.getLong();
            case FLOAT -> variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case STRING -> variant.getString();
            case BINARY -> {
                ByteBuffer stored = variant.getBinary();
                yield ByteBuffer.allocate(stored.remaining()).put(stored).array();
            }
            case UUID -> variant.getUUID();
            case DATE -> LocalDate.ofEpochDay(variant.getInt());
            case TIME -> LocalTime.MIDNIGHT.plus(variant.getLong(), ChronoUnit.MICROS);
            case TIMESTAMP_TZ -> Instant.EPOCH.plus(variant.getLong(), ChronoUnit.MICROS);
            case TIMESTAMP_NANOS_TZ -> Instant.EPOCH.plusNanos(variant.getLong());
            case TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay().plus(variant.getLong(), ChronoUnit.MICROS);
            case TIMESTAMP_NANOS_NTZ -> LocalDate.EPOCH.atStartOfDay().plusNanos(variant.getLong());
        };
    }

    private void append(@Nullable Object value, VariantBuilder builder, int depth) {
        if (value == null) {
            builder.appendNull();
        } else if (value instanceof CharSequence || value instanceof Character) {
            builder.appendString(requireWellFormed(value.toString()));
        } else if (value instanceof Boolean flag) {
            builder.appendBoolean(flag);
        } else if (value instanceof Map<?, ?> map) {
            appendObject(map, builder, depth);
        } else if (value instanceof Collection<?> elements) {
            VariantArrayBuilder array = builder.startArray();
            for (Object element : elements) {
                append(element, array, VariantBytes.deeper(depth));
            }
            builder.endArray();
        } else if (value instanceof byte[] bytes) {
            builder.appendBinary(ByteBuffer.wrap(bytes));
        } else if (value instanceof UUID uuid) {
            builder.appendUUID(uuid);
        } else if (value instanceof dev.silt.columnar.variant.Variant variant) {
            VariantBytes.read(variant.bytes, part -> {
                VariantBytes.append(part, builder, depth);
                return builder;
            });

        } else if (!appendNumber(value, builder) && !appendTime(value, builder)) {
            append(simpler(value), builder, depth);
        }
    }

    private void appendObject(Map<?, ?> map, VariantBuilder builder, int depth) {
        VariantObjectBuilder object = builder.startObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (!(entry.getKey() instanceof String key)) {
                throw new BadInputException(
                        "The keys of an object in a variant must be strings, but one is " + entry.getKey() + ".");
            }
            object.appendKey(requireWellFormed(key));
            append(entry.getValue(), object, VariantBytes.deeper(depth));
        }
        builder.endObject();
    }

    private static boolean appendNumber(Object value, VariantBuilder builder) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            VariantBytes.appendWhole(((Number) value).longValue(), builder);
        } else if (value instanceof Double number) {
            builder.appendDouble(number);
        } else if (value instanceof Float number) {
            builder.appendFloat(number);
        } else if (value instanceof BigDecimal decimal) {
            VariantBytes.appendDecimal(decimal, builder);
        } else {
            return false;
        }
        return true;
    }

    /**
     * Appends a date or timestamp, and returns false for other values. Timestamps are floored to microseconds, as in
     * any column, because Spark does not read the variant encoding's nanosecond types.
     */
    private static boolean appendTime(Object value, VariantBuilder builder) {
        if (value instanceof Instant instant) {
            builder.appendTimestampTz(micros(instant));
        } else if (value instanceof LocalDateTime time) {
            builder.appendTimestampNtz(micros(time.toInstant(ZoneOffset.UTC)));
        } else if (value instanceof LocalDate date) {
            builder.appendDate(Math.toIntExact(date.toEpochDay()));
        } else {
            return false;
        }
        return true;
    }

    private static long micros(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond(), -6)
                .add(BigDecimal.valueOf(instant.getNano() / NANOS_PER_MICRO))
                .longValueExact();
    }

    private @Nullable Object simpler(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.orElse(null);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof BigInteger whole) {
            return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
        } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((Temporal) value);
        } else if (value instanceof LocalTime) {
            // Spark does not read the variant encoding's TIME type, so store a string.
            return VariantJson.text(value);
        } else if (value.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> Array.get(value, i))
                    .toList();
        }
        Object other = others.apply(value);
        if (other == null) {
            throw new BadInputException(
                    "A variant cannot hold a " + value.getClass().getName() + ".");
        }
        return other;
    }

    /** Returns the text, or throws if it has an unpaired surrogate, which UTF-8 cannot encode. */
    static String requireWellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                throw new BadInputException("A string holds half of a surrogate pair, which is no character.");
            }
        }
        return text;
    }
}
