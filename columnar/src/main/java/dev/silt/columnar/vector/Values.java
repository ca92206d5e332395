package dev.silt.columnar.vector;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.variant.VariantBytes;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Converts between the Java values of {@link Vector#get} and the form in which vectors hold them. */
@Internal
public final class Values {
    public static final int WIDE_DECIMAL_BYTES = 16;

    private static final long MICROS_PER_SECOND = 1_000_000;

    private Values() {}

    public static Object fromLong(DataType type, long value) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> value != 0;
            case BYTE -> (byte) value;
            case SHORT -> (short) value;
            case INT -> (int) value;
            case LONG -> value;
            case FLOAT -> (float) Double.longBitsToDouble(value);
            case DOUBLE -> Double.longBitsToDouble(value);
            case DATE -> LocalDate.ofEpochDay(value);
            case TIMESTAMP -> instant(value);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
            case DECIMAL -> BigDecimal.valueOf(value, ((DecimalType) type).getScale());
            default -> throw new IllegalArgumentException(type + " is not held in a long");
        };
    }

    /** Throws {@link ArithmeticException} for a date, time or decimal that the type cannot hold. */
    public static long toLong(DataType type, Object value) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case BYTE -> (Byte) value;
            case SHORT -> (Short) value;
            case INT -> (Integer) value;
            case LONG -> (Long) value;
            case FLOAT -> Double.doubleToRawLongBits((Float) value);
            case DOUBLE -> Double.doubleToRawLongBits((Double) value);
            case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIMESTAMP -> micros((Instant) value);
            case TIMESTAMP_NTZ -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case DECIMAL -> unscaled((DecimalType) type, (BigDecimal) value).longValue();
            default -> throw new IllegalArgumentException(type + " is not held in a long");
        };
    }

    public static Object fromBytes(DataType type, byte[] data, int start, int end) {
        if (type instanceof DecimalType decimal) {
            return new BigDecimal(new BigInteger(data, start, end - start), decimal.getScale());
        }
        if (type instanceof StringType) {
            return new String(data, start, end - start, StandardCharsets.UTF_8);
        }
        byte[] bytes = Arrays.copyOfRange(data, start, end);
        return type instanceof VariantType ? VariantBytes.wrap(bytes) : bytes;
    }

    /** Throws {@link ArithmeticException} for a decimal that the type cannot hold. */
    public static byte[] toBytes(DataType type, Object value) {
        if (type instanceof DecimalType decimal) {
            byte[] minimal = unscaled(decimal, (BigDecimal) value).toByteArray();
            byte[] wide = new byte[WIDE_DECIMAL_BYTES];
            Arrays.fill(wide, (byte) (minimal[0] >> 7));
            System.arraycopy(minimal, 0, wide, wide.length - minimal.length, minimal.length);
            return wide;
        }
        return type instanceof StringType
                ? ((String) value).getBytes(StandardCharsets.UTF_8)
                : type instanceof VariantType ? VariantBytes.unwrap(value) : (byte[]) value;
    }

    /** Returns whether the text has no unpaired surrogate, which {@link #toBytes} would turn into a question mark. */
    public static boolean isWhole(String text) {
        return firstHalfPair(text) < 0;
    }

    /** What is wrong with text that is not {@linkplain #isWhole whole}. */
    public static String describeHalfPair(String text) {
        return "character " + (firstHalfPair(text) + 1)
                + " of the text is half of a surrogate pair, which UTF-8 cannot store";
    }

    private static int firstHalfPair(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                return at - 1;
            }
        }
        return -1;
    }

    /** Returns the value, or throws if it is text that UTF-8 cannot hold. */
    public static Object requireWhole(Object value) {
        if (value instanceof String text && !isWhole(text)) {
            throw new BadInputException("A value is refused: " + describeHalfPair(text) + ".");
        }
        return value;
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    /** Floors an instant to microseconds since 1970. */
    public static long micros(Instant instant) {
        long seconds = instant.getEpochSecond();
        long micros = instant.getNano() / 1000;
        // Borrowing a second keeps the product in range for the earliest timestamps.
        return seconds < 0
                ? Math.addExact(Math.multiplyExact(seconds + 1, MICROS_PER_SECOND), micros - MICROS_PER_SECOND)
                : Math.addExact(Math.multiplyExact(seconds, MICROS_PER_SECOND), micros);
    }

    private static BigInteger unscaled(DecimalType type, BigDecimal value) {
        if (value.signum() != 0 && (long) value.precision() - value.scale() > type.getPrecision() - type.getScale()) {
            throw new ArithmeticException(value + " has too many digits for " + type);
        }
        return value.setScale(type.getScale(), RoundingMode.UNNECESSARY).unscaledValue();
    }
}
