package dev.silt.columnar.compute;

/** Proleptic Gregorian calendar arithmetic on days since 1970, without allocating an object for each value. */
public final class Days {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    // Counting from 1 March of year 0 puts each leap day last in its year.
    private static final int DAYS_TO_1970 = 719_468;
    private static final int DAYS_PER_400_YEARS = 146_097;

    private Days() {}

    public static long of(long year, int month, int day) {
        long marchYear = month <= 2 ? year - 1 : year;
        long era = Math.floorDiv(marchYear, 400);
        long yearOfEra = marchYear - era * 400;
        int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
        return era * DAYS_PER_400_YEARS + yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100 + dayOfYear - DAYS_TO_1970;
    }

    public static long ofMicros(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    public static boolean exists(long year, long month, long day) {
        return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= inMonth(year, (int) month));
    }

    public static int inMonth(long year, int month) {
        if (month == 2) {
            return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
        }
        return 30 + ((month + (month >> 3)) & 1);
    }

    public static long year(long days) {
        return fields(days) >> 9;
    }

    public static int month(long days) {
        return (int) (fields(days) >> 5) & 15;
    }

    public static int dayOfMonth(long days) {
        return (int) fields(days) & 31;
    }

    /** Packs a date into a long: the year, then four bits of month, then five of day. */
    private static long fields(long days) {
        long era = Math.floorDiv(days + DAYS_TO_1970, DAYS_PER_400_YEARS);
        int dayOfEra = (int) (days + DAYS_TO_1970 - era * DAYS_PER_400_YEARS);
        int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
        int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int fromMarch = (5 * dayOfYear + 2) / 153;
        int month = fromMarch < 10 ? fromMarch + 3 : fromMarch - 9;
        long year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0);
        return year << 9 | (long) month << 5 | (dayOfYear - (153 * fromMarch + 2) / 5 + 1);
    }
}
