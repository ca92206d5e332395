package dev.silt.debezium;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;

/** Debezium's dates and times. PostgreSQL's infinities become the ends of the years 1 to 9999, since Delta has none. */
final class Times {
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999Z");

    // Debezium sends infinite timestamps as two constants of PostgreSQL's JDBC driver. Infinite dates are what those
    // constants overflow to.
    private static final long INFINITE_TIMESTAMP = 9223372036825200000L;
    private static final long MINUS_INFINITE_TIMESTAMP = -9223372036832400000L;
    private static final long INFINITE_DATE = LocalDate.of(-5877611, 6, 21).toEpochDay();
    private static final long MINUS_INFINITE_DATE = INFINITE_DATE + 1;

    private Times() {}

    static LocalDate date(Object value) {
        long days = value instanceof Date
                ? Math.floorDiv(count(value), Duration.ofDays(1).toMillis())
                : count(value);
        if (days == INFINITE_DATE || days == MINUS_INFINITE_DATE) {
            return LocalDate.ofInstant(days == INFINITE_DATE ? LAST : FIRST, ZoneOffset.UTC);
        }
        return LocalDate.ofEpochDay(days);
    }

    static Instant instant(Object value, ChronoUnit unit) {
        long count = count(value);
        if (count == INFINITE_TIMESTAMP || count == MINUS_INFINITE_TIMESTAMP) {
            return count > 0 ? LAST : FIRST;
        }
        return Instant.EPOCH.plus(count, unit);
    }

    static Instant parse(String text) {
        return switch (text) {
            case "infinity" -> LAST;
            case "-infinity" -> FIRST;
            default -> OffsetDateTime.parse(text).toInstant();
        };
    }

    /** Formats a time of day, such as {@code 09:30:00.25}. MySQL's TIME may be negative or longer than a day. */
    static String timeOfDay(Object value, ChronoUnit unit) {
        Duration signed = Duration.of(count(value), unit);
        Duration time = signed.abs();
        String fraction = BigDecimal.valueOf(time.toNanosPart(), 9)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
        return (signed.isNegative() ? "-" : "") + twoDigits(time.toHours()) + ":" + twoDigits(time.toMinutesPart())
                + ":" + twoDigits(time.toSecondsPart()) + fraction;
    }

    private static String twoDigits(long number) {
        return (number < 10 ? "0" : "") + number;
    }

    /** Connect's own structs hold a {@link Date} for the types that count milliseconds. */
    @SuppressWarnings("JavaUtilDate")
    private static long count(Object value) {
        if (value instanceof Date date) {
            return date.getTime();
        }
        return value instanceof Integer small ? small : Datum.as(Long.class, value, "a whole number");
    }
}
