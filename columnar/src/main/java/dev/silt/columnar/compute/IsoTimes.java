package dev.silt.columnar.compute;

import static dev.silt.columnar.compute.DateTimeText.INVALID;

import java.nio.charset.StandardCharsets;

/**
 * The fast path for the usual ISO 8601 dates and timestamps, which parses eight bytes at a time. Any other text, and
 * years outside 1900 to 2155, give {@link DateTimeText#INVALID} and are left to {@link DateTimeText}.
 */
public final class IsoTimes {
    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int SECONDS_LENGTH = "2024-01-31T09:30:00".length();
    private static final long ALL_DIGITS = layout("00000000");
    private static final long DASH_PLACES = 0xff0000ff00000000L;
    private static final long DASHES = layout("0000-00-") & DASH_PLACES;
    private static final long TIME = layout("00:00:00");
    private static final long UTC = layout(" UTC\0\0\0\0");
    private static final int FIRST_YEAR = 1900;
    private static final int YEARS = 256;

    /** The day on which each month from {@link #FIRST_YEAR} on starts. */
    private static final int[] MONTH_STARTS = new int[12 * YEARS + 1];

    static {
        MONTH_STARTS[0] = (int) Days.of(FIRST_YEAR, 1, 1);
        for (int i = 0; i < 12 * YEARS; i++) {
            MONTH_STARTS[i + 1] = MONTH_STARTS[i] + Days.inMonth(FIRST_YEAR + i / 12, i % 12 + 1);
        }
    }

    private IsoTimes() {}

    /** Days since 1970 of exactly {@code yyyy-mm-dd}. */
    public static long date(byte[] text, int start, int end) {
        if (end - start != DATE_LENGTH) {
            return INVALID;
        }
        long head = Words.get(text, start);
        long digits =
                (head & 0xffffffffL) | (head >>> 8 & 0xffff00000000L) | (Words.get(text, start + 2) & 0xffffL << 48);
        long pairs = pairs(digits, ALL_DIGITS);
        return (head & DASH_PLACES) != DASHES || pairs < 0
                ? INVALID
                : days(pair(pairs, 0) * 100 + pair(pairs, 2), pair(pairs, 4), pair(pairs, 6));
    }

    /** Returns the days since 1970, or {@code INVALID} if the date does not exist or its year is out of range. */
    public static long days(int year, int month, int day) {
        int years = year - FIRST_YEAR;
        if ((years | (YEARS - 1 - years) | (month - 1) | (12 - month) | (day - 1)) < 0) {
            return INVALID;
        }
        int days = MONTH_STARTS[12 * years + month - 1] + day - 1;
        return days < MONTH_STARTS[12 * years + month] ? days : INVALID;
    }

    /**
     * Microseconds since 1970 of {@code yyyy-mm-dd}, a space or T, {@code hh:mm:ss} and any fraction that is whole
     * microseconds. If {@code zoned}, Z, UTC after a space, or an offset of hours or hours and minutes may follow.
     */
    public static long timestamp(byte[] text, int start, int end, boolean zoned) {
        if (end - start < SECONDS_LENGTH) {
            return INVALID;
        }
        long days = date(text, start, start + DATE_LENGTH);
        byte separator = text[start + DATE_LENGTH];
        long time = pairs(Words.get(text, start + DATE_LENGTH + 1), TIME);
        int hour = pair(time, 0);
        int minute = pair(time, 3);
        int second = pair(time, 6);
        if (days == INVALID
                || (separator ^ ' ') * (separator ^ 'T') != 0
                || ((23 - hour) | (59 - minute) | (59 - second)) < 0) {
            return INVALID;
        }
        long micros = days * Days.MICROS_PER_DAY + (hour * 3600 + minute * 60 + second) * Days.MICROS_PER_SECOND;
        int at = start + SECONDS_LENGTH;
        if (at < end && text[at] == '.') {
            long word = Words.head(text, at + 1, Math.min(Long.BYTES, end - at - 1));
            int digits = Math.min(6, Digits.leading(word));
            if (digits == 0) {
                return INVALID;
            }
            micros += Digits.parse(word, digits) * Digits.power(6 - digits);
            at += digits + 1;
            while (at < end && text[at] == '0') {
                at++;
            }
        }
        return at == end ? micros : zoned ? inZone(micros, text, at, end) : INVALID;
    }

    private static long inZone(long local, byte[] text, int at, int end) {
        int length = end - at;
        if (length == 1) {
            return text[at] == 'Z' ? local : INVALID;
        }
        if (length == " UTC".length()) {
            return Words.head(text, at, length) == UTC ? local : INVALID;
        }
        if (length == 2 || length > "+01:00".length() || (length == "+01:00".length() && text[at + 3] != ':')) {
            return INVALID;
        }
        int hours = twoDigits(text, at + 1);
        int minutes = length == "+01".length() ? 0 : twoDigits(text, end - 2);
        // In ASCII the comma lies between '+' and '-', so this gives 1 for plus and -1 for minus.
        int sign = ',' - text[at];
        return (hours | (17 - hours) | minutes | (59 - minutes)) < 0 || sign * sign != 1
                ? INVALID
                : local - sign * (hours * 60L + minutes) * Days.MICROS_PER_MINUTE;
    }

    /** Parses two digits. The result is negative if either byte is not a digit. */
    private static int twoDigits(byte[] text, int at) {
        int tens = text[at] - '0';
        int ones = text[at + 1] - '0';
        return (10 * tens + ones) | (tens | (9 - tens) | ones | (9 - ones)) >> 31;
    }

    /**
     * Checks eight bytes against a layout, and returns -1 if they do not match. Otherwise each byte of the result is
     * the two-digit number that starts at that position.
     */
    private static long pairs(long word, long layout) {
        long digits = word ^ layout;
        // Of the layout's characters, only the separators have bit 3 (0x08) set. They must match exactly.
        long separators = (layout >>> 3 & 0x0101010101010101L) * 0xff;
        long wrong = Digits.aboveNine(digits) | (digits & separators);
        return (digits * 10 + (digits >>> Byte.SIZE)) | (wrong | -wrong) >> 63;
    }

    private static int pair(long pairs, int index) {
        return (int) (pairs >>> (Byte.SIZE * index)) & 0xff;
    }

    private static long layout(String pattern) {
        return Words.get(pattern.getBytes(StandardCharsets.US_ASCII), 0);
    }
}
