package dev.silt.text;

import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.Digits;
import dev.silt.columnar.compute.IsoTimes;
import dev.silt.columnar.compute.Words;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commonest of the {@link SpelledTimes} without a regular expression: 2024/1/31, 31.01.2024 or 1/31/24, and
 * after it 14:05, 14:05:30 or 2:05 PM. Anything else gives {@link DateTimeText#INVALID}.
 */
final class NumericTimes {
    private final @Nullable DateOrder order;
    private byte[] text = new byte[0];
    private int at;
    private int end;

    /** Without an order, it reads only dates that have the year first. */
    NumericTimes(@Nullable DateOrder order) {
        this.order = order;
    }

    /** Days since 1970. */
    long date(byte[] newText, int start, int newEnd) {
        long days = days(newText, start, newEnd);
        return at == end ? days : DateTimeText.INVALID;
    }

    /** Microseconds since 1970. */
    long timestamp(byte[] newText, int start, int newEnd) {
        long days = days(newText, start, newEnd);
        int seconds = at == end ? 0 : skip(' ') ? seconds() : -1;
        return days == DateTimeText.INVALID || seconds < 0 || at != end
                ? DateTimeText.INVALID
                : days * Days.MICROS_PER_DAY + seconds * Days.MICROS_PER_SECOND;
    }

    private long days(byte[] newText, int start, int newEnd) {
        text = newText;
        at = start;
        end = newEnd;
        int first = number(1, 4);
        boolean yearFirst = at - start == 4;
        byte separator = text[at];
        if (at - start == 3 || separator < '-' || separator > '/' || !skip(separator)) {
            return DateTimeText.INVALID;
        }
        int second = number(1, 2);
        int thirdStart = at + 1;
        int third = skip(separator) ? number(1, yearFirst ? 2 : 4) : -1;
        if (yearFirst) {
            return IsoTimes.days(first, second, third);
        }
        boolean shortYear = at - thirdStart == 2 && separator == '/';
        int year = shortYear ? SpelledTimes.withCentury(third) : third;
        return order == null
                ? DateTimeText.INVALID
                : order == DateOrder.DMY ? IsoTimes.days(year, second, first) : IsoTimes.days(year, first, second);
    }

    private int seconds() {
        int hour = number(1, 2);
        int minute = skip(':') ? number(2, 2) : -1;
        int second = skip(':') ? number(2, 2) : 0;
        if (end - at == " PM".length() && hour >= 0 && hour <= 12 && skip(' ')) {
            hour = skip('A') ? hour % 12 : skip('P') ? hour % 12 + 12 : -1;
            hour = skip('M') ? hour : -1;
        }
        return (hour | (23 - hour) | minute | (59 - minute) | second | (59 - second)) < 0
                ? -1
                : hour * 3600 + minute * 60 + second;
    }

    /** A run of digits of an allowed length, or -1. */
    private int number(int fewest, int most) {
        int digits = Math.min(Digits.leading(Words.get(text, at)), end - at);
        at += digits;
        return digits < fewest || digits > most ? -1 : (int) Digits.parse(text, at - digits, digits);
    }

    private boolean skip(int expected) {
        boolean found = at < end && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }
}
