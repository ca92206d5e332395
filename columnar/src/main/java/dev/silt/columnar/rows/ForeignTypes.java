package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import io.delta.kernel.types.DecimalType;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** Maps types that other formats have and Delta lacks, such as wider decimals and times of day. */
public final class ForeignTypes {
    private ForeignTypes() {}

    /**
     * Returns the Delta type for another format's decimal. If that has over 38 digits or no stated precision, the
     * result has precision 38 and a scale of at most 18. A value that does not fit is refused when it is written.
     */
    public static DecimalType decimal(int precision, int scale) {
        if (precision <= 0) {
            return JavaTypes.DECIMAL;
        }
        long digits = Math.max(scale, precision - (long) Math.min(0, scale));
        return digits <= Limits.DECIMAL_DIGITS
                ? new DecimalType((int) digits, Math.max(0, scale))
                : new DecimalType(Limits.DECIMAL_DIGITS, Math.min(Math.max(0, scale), JavaTypes.DECIMAL.getScale()));
    }

    /** Formats a duration since midnight as a time of day, such as {@code 09:30:00}. */
    public static String timeOfDay(Duration sinceMidnight) {
        int order = sinceMidnight.compareTo(Duration.ofDays(1));
        if (sinceMidnight.isNegative() || order > 0) {
            throw new BadValueException(0, sinceMidnight + " is not a time of day");
        }
        return order == 0
                ? "24:00:00"
                : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(sinceMidnight));
    }
}
