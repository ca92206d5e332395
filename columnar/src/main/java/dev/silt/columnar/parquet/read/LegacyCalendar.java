package dev.silt.columnar.parquet.read;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.vector.Kind;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Rebases dates and timestamps from the hybrid Julian calendar to the proleptic Gregorian one. Spark 2, and later
 * versions in legacy mode, count days before October 1582 by the Julian calendar.
 */
final class LegacyCalendar {
    private static final long FIRST_GREGORIAN_DAY = -141_427;

    // Before 1900 the zone rules that Spark 2 used differ from today's.
    private static final long YEAR_1900_MICROS = -2_208_988_800_000_000L;
    private static final Set<String> UTC_NAMES = Set.of("UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00");

    private final String zone;

    private LegacyCalendar(String zone) {
        this.zone = zone;
    }

    /** The calendar to rebase a column from, or null if it needs none. */
    static @Nullable LegacyCalendar of(FileMetaData footer, StoredType stored) {
        Kind kind = Kind.of(stored.type());
        String version = kind == Kind.DATE || kind == Kind.TIMESTAMP ? sparkProperty(footer, "version") : null;
        if (version == null) {
            return null;
        }
        boolean int96 = stored.physical() == Type.INT96;
        boolean legacy = version.compareTo(int96 ? "3.1.0" : "3.0.0") < 0
                || sparkProperty(footer, int96 ? "legacyINT96" : "legacyDateTime") != null;
        return legacy ? new LegacyCalendar(Objects.requireNonNullElse(sparkProperty(footer, "timeZone"), "UTC")) : null;
    }

    void rebaseDays(long[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            if (values[i] < FIRST_GREGORIAN_DAY) {
                values[i] = rebaseDay(values[i]);
            }
        }
    }

    void rebaseMicros(long[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            if (values[i] >= YEAR_1900_MICROS) {
                continue;
            }
            if (!UTC_NAMES.contains(zone)) {
                throw new UnsupportedFeatureException("it has a timestamp before 1900 in Spark's legacy calendar and"
                        + " the zone " + zone + ", and Silt rebases those only from UTC");
            }
            long day = Days.ofMicros(values[i]);
            if (day < FIRST_GREGORIAN_DAY) {
                values[i] += (rebaseDay(day) - day) * Days.MICROS_PER_DAY;
            }
        }
    }

    /** Returns the epoch day whose Gregorian year, month and day equal the Julian ones of {@code day}. */
    private static long rebaseDay(long day) {
        long sinceMarchOfYearZero = day + 719_470;
        long year = Math.floorDiv(4 * sinceMarchOfYearZero + 3, 1461);
        // Both calendars agree in the century from March 200, and drift apart at each leap day that only one has.
        return day + 2 - Math.floorDiv(year, 100) + Math.floorDiv(year, 400);
    }

    private static @Nullable String sparkProperty(FileMetaData footer, String name) {
        return FooterValues.of(footer, "org.apache.spark." + name);
    }
}
