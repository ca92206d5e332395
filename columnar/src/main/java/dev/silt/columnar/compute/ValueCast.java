package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The rarer casts, one Java value at a time. A value that cannot be cast throws {@link ArithmeticException}. */
final class ValueCast {
    private static final Set<String> TRUE_WORDS = Set.of("t", "true", "y", "yes", "1");
    private static final Set<String> FALSE_WORDS = Set.of("f", "false", "n", "no", "0");

    private ValueCast() {}

    static @Nullable Object convert(DataType from, Object value, DataType to) {
        if (to instanceof StringType) {
            // Spark allows invalid UTF-8 in a string. Silt does not, and fails rather than replace the bytes.
            if (value instanceof byte[] bytes && !Utf8.isValid(bytes, 0, bytes.length)) {
                throw new ArithmeticException();
            }
            return ValueText.format(from, value);
        }
        if (value instanceof String text) {
            Object parsed = parse(text.trim(), to);
            if (parsed == null) {
                throw new ArithmeticException();
            }
            return parsed;
        }
        if (value instanceof Instant instant) {
            long micros = Values.micros(instant);
            return Cast.isIntegral(Kind.of(to))
                    ? fromNumber(instant.getEpochSecond(), to)
                    : fromNumber((double) micros / Days.MICROS_PER_SECOND, to);
        }
        return fromNumber(value instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : (Number) value, to);
    }

    private static @Nullable Object parse(String text, DataType to) {
        if (to instanceof BooleanType) {
            String word = text.toLowerCase(Locale.ROOT);
            return TRUE_WORDS.contains(word) ? Boolean.TRUE : FALSE_WORDS.contains(word) ? Boolean.FALSE : null;
        }
        return to instanceof DecimalType decimal
                ? ValueText.parseDecimal(decimal, text, RoundingMode.HALF_UP)
                : ValueText.parse(to, text);
    }

    private static @Nullable Object fromNumber(Number value, DataType to) {
        return switch (Kind.of(to)) {
            case BOOLEAN -> value.doubleValue() != 0;
            case FLOAT -> value.floatValue();
            case DOUBLE -> value.doubleValue();
            case TIMESTAMP -> Values.instant(secondsToMicros(value));
            case DECIMAL, WIDE_DECIMAL ->
                Double.isFinite(value.doubleValue())
                        ? ValueText.fit(decimal(value), (DecimalType) to, RoundingMode.HALF_UP)
                        : null;
            default -> {
                long whole = decimal(value).toBigInteger().longValueExact();
                if (whole < Cast.smallest(to) || whole > Cast.largest(to)) {
                    throw new ArithmeticException();
                }
                yield Values.fromLong(to, whole);
            }
        };
    }

    private static BigDecimal decimal(Number value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        return value instanceof Double || value instanceof Float
                ? BigDecimal.valueOf(value.doubleValue())
                : BigDecimal.valueOf(value.longValue());
    }

    private static long secondsToMicros(Number seconds) {
        if (seconds instanceof BigDecimal decimal) {
            return decimal.movePointRight(6).toBigInteger().longValueExact();
        }
        if (seconds instanceof Double || seconds instanceof Float) {
            double micros = seconds.doubleValue() * Days.MICROS_PER_SECOND;
            if (Math.abs(micros) > 0x1p63 || Double.isNaN(micros)) {
                throw new ArithmeticException();
            }
            return (long) micros;
        }
        return TimeUnit.SECONDS.toMicros(seconds.longValue());
    }
}
