package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Days;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units for truncating, adding and subtracting dates and timestamps, shortest first. */
enum CalendarUnit {
    MICROSECOND(1, 0),
    MILLISECOND(1000, 0),
    SECOND(Days.MICROS_PER_SECOND, 0),
    MINUTE(Days.MICROS_PER_MINUTE, 0),
    HOUR(Days.MICROS_PER_HOUR, 0),
    DAY(Days.MICROS_PER_DAY, 0),
    WEEK(7 * Days.MICROS_PER_DAY, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12);

    final long micros;
    final int months;

    CalendarUnit(long micros, int months) {
        this.micros = micros;
        this.months = months;
    }

    static @Nullable CalendarUnit named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "YYYY", "YY" -> YEAR;
            case "MM", "MON" -> MONTH;
            case "DD" -> DAY;
            default ->
                Arrays.stream(values())
                        .filter(unit -> unit.name().equals(upper))
                        .findFirst()
                        .orElse(null);
        };
    }

    /** The first day of the week (a Monday), month, quarter or year. */
    long floorDays(long days) {
        return months == 0
                ? days - Math.floorMod(days + 3, 7)
                : Days.of(Days.year(days), (Days.month(days) - 1) / months * months + 1, 1);
    }
}
