package dev.silt.compaction.health;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps one column's values to doubles in the same order, so that ranges of any type can be drawn on an axis. */
final class Scale {
    private static final int MOST_DIGITS = 256;

    /**
     * For strings: the least and greatest code point at each index. A string is read as a fraction with these digits.
     */
    private final int[] least = new int[MOST_DIGITS];

    private final int[] greatest = new int[MOST_DIGITS];

    /**
     * Fits the scale to the values, so that a shared prefix is ignored and {@code id-007} is placed like the number 7.
     */
    Scale(List<Object> values) {
        Arrays.fill(least, Integer.MAX_VALUE);
        for (Object value : values) {
            if (value instanceof String text) {
                int[] digits = digits(text);
                for (int i = 0; i < digits.length; i++) {
                    least[i] = Math.min(least[i], digits[i]);
                    greatest[i] = Math.max(greatest[i], digits[i]);
                }
            }
        }
    }

    /** Returns a value's position, which is NaN for null and for types that cannot be placed. */
    double position(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return (double) date.toEpochDay();
        } else if (value instanceof LocalDateTime time) {
            return position(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant time) {
            return time.getEpochSecond() + time.getNano() / 1e9;
        }
        return value instanceof String text ? position(digits(text)) : Double.NaN;
    }

    private double position(int[] digits) {
        double position = 0;
        double weight = 1;
        for (int i = 0; i < digits.length; i++) {
            weight /= greatest[i] - least[i] + 1;
            position += (digits[i] - least[i]) * weight;
        }
        return position;
    }

    private static int[] digits(String text) {
        return text.codePoints().limit(MOST_DIGITS).toArray();
    }
}
