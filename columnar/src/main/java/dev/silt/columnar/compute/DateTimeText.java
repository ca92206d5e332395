package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Values;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Dates and timestamps to and from text, in UTC. The parsers read UTF-8 bytes and give {@link #INVALID} for bad text. */
public final class DateTimeText {
    public static final long INVALID = Long.MIN_VALUE;

    private DateTimeText() {}

    /** Days since 1970 of exactly {@code [+-]yyyy-[m]m-[d]d}. */
    public static long parseDate(byte[] text, int start, int end) {
        Cursor cursor = new Cursor(text, start, end);
        long days = cursor.date(false);
        return cursor.atEnd() ? days : INVALID;
    }

    /**
     * Microseconds since 1970 of a date, then optionally a space or T, {@code hh:mm[:ss[.fraction]]} and an offset or
     * zone name. Without a zone the time is UTC. Digits past microseconds are dropped.
     */
    public static long parseTimestamp(byte[] text, int start, int end) {
        long usual = IsoTimes.timestamp(text, start, end, true);
        if (usual != INVALID) {
            return usual;
        }
        Cursor cursor = new Cursor(text, start, end);
        return cursor.inZone(cursor.localTimestamp(false));
    }

    /** As {@link #parseTimestamp}, but text with a zone is invalid. */
    public static long parseLocalTimestamp(byte[] text, int start, int end) {
        Cursor cursor = new Cursor(text, start, end);
        long micros = cursor.localTimestamp(false);
        return cursor.atEnd() ? micros : INVALID;
    }

    /** As CAST reads a date: the month and day are optional, and what follows a space or T is ignored. */
    static long castDate(byte[] text, int start, int end) {
        Cursor cursor = new Cursor(text, start, end);
        long days = cursor.date(true);
        return cursor.atEnd() || cursor.skip(' ') || cursor.skip('T') ? days : INVALID;
    }

    /** As CAST reads a timestamp: it may stop after any field. Unless {@code zoned}, a valid zone is ignored. */
    static long castTimestamp(byte[] text, int start, int end, boolean zoned) {
        long usual = IsoTimes.timestamp(text, start, end, zoned);
        if (usual != INVALID) {
            return usual;
        }
        Cursor cursor = new Cursor(text, start, end);
        long local = cursor.localTimestamp(true);
        long micros = cursor.inZone(local);
        return zoned || micros == INVALID ? micros : local;
    }

    /** {@code 2024-01-31 09:30:00.25}, as CAST gives it: the fraction has no trailing zeros. */
    public static String formatTimestamp(long micros) {
        return formatTimestamp(micros, ' ');
    }

    /** As {@link #formatTimestamp(long)}, with {@code separator} between date and time. */
    public static String formatTimestamp(long micros, char separator) {
        ByteSink text = new ByteSink();
        text.reserve(32);
        writeTimestamp(micros, separator, text);
        return text.toString();
    }

    /** Writes {@code 2024-01-31}, with a sign before a year that is negative or has more digits. */
    public static void writeDate(long days, ByteSink out) {
        long year = Days.year(days);
        if (year < 0 || year > 9999) {
            out.write(year < 0 ? '-' : '+');
        }
        int digits = 4;
        for (long rest = year / 10_000; rest != 0; rest /= 10) {
            digits++;
        }
        out.writeDigits(Math.abs(year), digits);
        writeField('-', Days.month(days), out);
        writeField('-', Days.dayOfMonth(days), out);
    }

    /** Writes the text of {@link #formatTimestamp(long, char)}. */
    public static void writeTimestamp(long micros, char separator, ByteSink out) {
        long ofDay = Math.floorMod(micros, Days.MICROS_PER_DAY);
        writeDate(Days.ofMicros(micros), out);
        writeField(separator, ofDay / Days.MICROS_PER_HOUR, out);
        writeField(':', ofDay / Days.MICROS_PER_MINUTE % 60, out);
        writeField(':', ofDay / Days.MICROS_PER_SECOND % 60, out);
        long fraction = ofDay % Days.MICROS_PER_SECOND;
        if (fraction != 0) {
            int digits = 6;
            for (; fraction % 10 == 0; fraction /= 10) {
                digits--;
            }
            out.write('.');
            out.writeDigits(fraction, digits);
        }
    }

    /** A zone as Spark names it: a region, an abbreviation or an offset. Throws {@link DateTimeException}. */
    public static ZoneId zone(String name) {
        return ZoneId.of(
                name.replaceFirst("([+-])(\\d):", "$10$2:").replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2"),
                ZoneId.SHORT_IDS);
    }

    private static void writeField(char separator, long value, ByteSink out) {
        out.write(separator);
        out.writeDigits(value, 2);
    }

    private static final class Cursor {
        private final byte[] text;
        private final int end;
        private int at;

        Cursor(byte[] text, int start, int end) {
            this.text = text;
            this.at = start;
            this.end = end;
        }

        boolean atEnd() {
            return at == end;
        }

        boolean skip(char expected) {
            boolean found = at < end && text[at] == expected;
            at += found ? 1 : 0;
            return found;
        }

        long date(boolean partial) {
            long usual = isDigit(at + 10) ? INVALID : IsoTimes.date(text, at, Math.min(end, at + 10));
            if (usual != INVALID) {
                at += 10;
                return usual;
            }
            boolean negative = !skip('+') && skip('-');
            int year = number(4, 7);
            int month = partial && atEnd() ? 1 : field('-');
            int day = partial && atEnd() ? 1 : field('-');
            if (year < 0 || !Days.exists(year, month, day)) {
                return INVALID;
            }
            long days = Days.of(negative ? -year : year, month, day);
            return days == (int) days ? days : INVALID;
        }

        long localTimestamp(boolean partial) {
            long days = date(partial);
            long time = atEnd() ? 0 : skip(' ') || skip('T') ? time(partial) : -1;
            if (days == INVALID || time < 0) {
                return INVALID;
            }
            // The product may overflow on the first and last representable day, so check the sum instead.
            long micros = days * Days.MICROS_PER_DAY + time;
            return Days.ofMicros(micros) == days ? micros : INVALID;
        }

        long inZone(long local) {
            if (local == INVALID || atEnd() || (at + 1 == end && text[at] == 'Z')) {
                return local;
            }
            int zoneStart = at;
            try {
                int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
                int hours = sign == 0 ? -1 : number(2, 2);
                int minutes = atEnd() ? 0 : field(':');
                if (atEnd() && hours >= 0 && hours < 18 && minutes >= 0 && minutes < 60) {
                    return Math.subtractExact(local, sign * (hours * 60L + minutes) * Days.MICROS_PER_MINUTE);
                }
                ZoneId zone = zone(new String(text, zoneStart, end - zoneStart, StandardCharsets.UTF_8).trim());
                return Values.micros(LocalDateTime.ofInstant(Values.instant(local), ZoneOffset.UTC)
                        .atZone(zone)
                        .toInstant());
            } catch (DateTimeException | ArithmeticException e) {
                return INVALID;
            }
        }

        /** Microseconds of the day, or -1. */
        private long time(boolean partial) {
            int hour = number(1, 2);
            int minute = partial && atEnd() ? 0 : field(':');
            boolean hasSeconds = at < end && (partial || text[at] == ':');
            int second = hasSeconds ? field(':') : 0;
            if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
                return -1;
            }
            long micros = (hour * 3600L + minute * 60L + second) * Days.MICROS_PER_SECOND;
            if (hasSeconds && skip('.')) {
                for (long unit = 100_000; isDigit(at); unit /= 10) {
                    micros += (text[at++] - '0') * unit;
                }
            }
            return micros;
        }

        private int field(char separator) {
            return skip(separator) ? number(1, 2) : -1;
        }

        /** A run of digits of an allowed length, or -1. */
        private int number(int fewest, int most) {
            int start = at;
            int value = 0;
            while (isDigit(at)) {
                value = value * 10 + text[at++] - '0';
            }
            return at - start >= fewest && at - start <= most ? value : -1;
        }

        private boolean isDigit(int position) {
            return position < end && text[position] >= '0' && text[position] <= '9';
        }
    }
}
