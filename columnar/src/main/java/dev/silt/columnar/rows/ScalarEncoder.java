package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Encodes Java values as a vector of a type that is not nested. A value that the type cannot hold exactly is refused,
 * except that timestamps are floored to microseconds.
 */
final class ScalarEncoder {
    private static final int LAST_ASCII = 0x7F;

    private ScalarEncoder() {}

    static Vector encode(DataType type, @Nullable Object[] values, int size, long @Nullable [] validity) {
        Kind kind = Kind.of(type);
        if (kind == Kind.STRING) {
            return strings(type, values, size, validity);
        }
        if (kind == Kind.DATE) {
            return new LongVector(type, size, dates(type, values, size), validity);
        }
        BytesBuilder bytes = kind.isBytes() ? new BytesBuilder(type, size) : null;
        long[] longs = new long[bytes == null ? size : 0];
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            try {
                if (bytes != null) {
                    bytes.appendObject(value == null ? null : forBytes(type, value, i));
                } else if (value != null) {
                    longs[i] = toLong(kind, type, value, i);
                }
            } catch (ArithmeticException | NumberFormatException e) {
                throw BadValueException.inexact(i, value, type);
            }
        }
        return bytes == null ? new LongVector(type, size, longs, validity) : bytes.build();
    }

    static BadValueException mismatch(int index, Object value, DataType type) {
        return new BadValueException(
                index,
                "the " + value.getClass().getSimpleName() + " " + BadValueException.show(value)
                        + " cannot be stored as " + TypeNames.withArticle(type));
    }

    /** Encodes dates. Consecutive rows often have the same one, and comparing is cheaper than {@code toEpochDay}. */
    private static long[] dates(DataType type, @Nullable Object[] values, int size) {
        long[] days = new long[size];
        LocalDate last = LocalDate.EPOCH;
        long lastDays = 0;
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (value != null && !last.equals(value)) {
                if (!(value instanceof LocalDate date)) {
                    throw mismatch(i, value, type);
                }
                last = date;
                lastDays = date.toEpochDay();
                if (lastDays != (int) lastDays) {
                    throw BadValueException.inexact(i, value, type);
                }
            }
            days[i] = lastDays;
        }
        return days;
    }

    private static Object forBytes(DataType type, Object value, int index) {
        if (type instanceof DecimalType) {
            return decimal(type, value, index);
        }
        if (!(value instanceof byte[] bytes)) {
            throw mismatch(index, value, type);
        }
        if (bytes.length > Limits.VALUE_BYTES) {
            throw BadValueException.tooLarge(index);
        }
        return bytes;
    }

    private static long toLong(Kind kind, DataType type, Object value, int index) {
        if (kind == Kind.DOUBLE && value instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        } else if (kind == Kind.LONG && value instanceof Long number) {
            return number;
        } else if (kind == Kind.INT && value instanceof Integer number) {
            return number;
        } else if (kind == Kind.TIMESTAMP && value instanceof Instant instant) {
            return Values.micros(instant);
        } else if (kind == Kind.BOOLEAN && value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return convert(kind, type, value, index);
    }

    private static long convert(Kind kind, DataType type, Object value, int index) {
        if (kind == Kind.TIMESTAMP && value instanceof OffsetDateTime time) {
            return Values.micros(time.toInstant());
        } else if (kind == Kind.TIMESTAMP && value instanceof ZonedDateTime time) {
            return Values.micros(time.toInstant());
        } else if (kind == Kind.TIMESTAMP_NTZ && value instanceof LocalDateTime) {
            return Values.toLong(type, value);
        }
        return switch (kind) {
            case BYTE -> decimal(type, value, index).byteValueExact();
            case SHORT -> decimal(type, value, index).shortValueExact();
            case INT -> decimal(type, value, index).intValueExact();
            case LONG -> decimal(type, value, index).longValueExact();
            case DECIMAL -> Values.toLong(type, decimal(type, value, index));
            case FLOAT, DOUBLE -> Double.doubleToRawLongBits(floating(kind, type, value, index));
            default -> throw mismatch(index, value, type);
        };
    }

    private static double floating(Kind kind, DataType type, Object value, int index) {
        if (!(value instanceof Number number)) {
            throw mismatch(index, value, type);
        }
        double stored = kind == Kind.FLOAT ? number.floatValue() : number.doubleValue();
        boolean same = (value instanceof Double || value instanceof Float)
                ? Double.compare(stored, number.doubleValue()) == 0
                : new BigDecimal(stored).compareTo(decimal(type, value, index)) == 0;
        if (!same) {
            throw new ArithmeticException();
        }
        return stored;
    }

    private static BigDecimal decimal(DataType type, Object value, int index) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            return BigDecimal.valueOf(((Number) value).longValue());
        } else if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (value instanceof Double || value instanceof Float) {
            // A decimal column gets the digits that the number prints as, and an integer column its exact value.
            return type instanceof DecimalType
                    ? new BigDecimal(value.toString())
                    : new BigDecimal(((Number) value).doubleValue());
        }
        throw mismatch(index, value, type);
    }

    private static Vector strings(DataType type, @Nullable Object[] values, int size, long @Nullable [] validity) {
        int characters = 0;
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (value != null) {
                String text = value instanceof String string ? string : text(type, value, i);
                if (text.length() > Limits.VALUE_BYTES) {
                    throw BadValueException.tooLarge(i);
                }
                if (!(value instanceof String)) {
                    values[i] = text;
                }
                characters += text.length();
            }
        }
        int[] offsets = new int[size + 1];
        byte[] data = new byte[characters];
        int position = 0;
        for (int i = 0; i < size; i++) {
            if (values[i] instanceof String text) {
                characters -= text.length();
                if (copyAscii(text, data, position)) {
                    position += text.length();
                } else {
                    byte[] encoded = utf8(text, i);
                    int needed = Math.addExact(position + characters, encoded.length);
                    if (needed > data.length) {
                        data = Arrays.copyOf(data, Math.max(needed, needed + needed / 4));
                    }
                    System.arraycopy(encoded, 0, data, position, encoded.length);
                    position += encoded.length;
                }
            }
            offsets[i + 1] = position;
        }
        return new BytesVector(type, size, offsets, data, validity);
    }

    private static String text(DataType type, Object value, int index) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof UUID || value instanceof Character) {
            return value.toString();
        }
        throw mismatch(index, value, type);
    }

    private static boolean copyAscii(String text, byte[] data, int position) {
        int seen = 0;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            data[position + i] = (byte) character;
            seen |= character;
        }
        return seen <= LAST_ASCII;
    }

    private static byte[] utf8(String text, int index) {
        if (!Values.isWhole(text)) {
            throw new BadValueException(index, Values.describeHalfPair(text));
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
