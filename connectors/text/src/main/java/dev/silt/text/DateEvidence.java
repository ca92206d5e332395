package dev.silt.text;

import org.jspecify.annotations.Nullable;

/** Infers whether a column's dates, such as 31/01/2024, have the day or the month first. */
final class DateEvidence {
    private static final int MONTHS = 12;
    private static final int DAYS = 31;

    private boolean any;
    private boolean dayFirst;
    private boolean monthFirst;
    private boolean shortYear;

    /** Examines a value, and ignores it unless it starts with such a date. What follows the date is not checked. */
    void add(String value) {
        int first = afterDigits(value, 0);
        int second = afterDigits(value, first + 1);
        if (!isField(value, 0, first) || !isField(value, first + 1, second)) {
            return;
        }
        int yearDigits = afterDigits(value, second + 1) - second - 1;
        int left = Integer.parseInt(value, 0, first, 10);
        int right = Integer.parseInt(value, first + 1, second, 10);
        if ((yearDigits == 2 || yearDigits == 4) && Math.max(left, right) <= DAYS) {
            any = true;
            dayFirst |= left > MONTHS;
            monthFirst |= right > MONTHS;
            shortYear |= yearDigits == 2;
        }
    }

    /** The order that some of the values prove and none contradicts. */
    @Nullable
    DateOrder order() {
        if (dayFirst == monthFirst) {
            return null;
        }
        // 31/01/24 may have the year first, but 01/31/24 cannot.
        return monthFirst ? DateOrder.MDY : shortYear ? null : DateOrder.DMY;
    }

    /** Whether there are such dates and their order is not proven. */
    boolean isOpen() {
        return any && order() == null;
    }

    private static boolean isField(String value, int start, int end) {
        return end > start && end - start <= 2 && end < value.length() && "/.-".indexOf(value.charAt(end)) >= 0;
    }

    private static int afterDigits(String value, int from) {
        int at = from;
        while (at < value.length() && value.charAt(at) >= '0' && value.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
