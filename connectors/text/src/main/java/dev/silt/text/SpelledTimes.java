package dev.silt.text;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times in other spellings than ISO's: 2024/1/31, 31.01.2024, 1/31/24 2:05 PM, 31 Jan 2024, Jan 31, 2024. */
final class SpelledTimes {
    private static final List<String> MONTHS = List.of(
            "january",
            "february",
            "march",
            "april",
            "may",
            "june",
            "july",
            "august",
            "september",
            "october",
            "november",
            "december");
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?";
    private static final String TIME =
            "(?:(?:t|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "[ \u202F]?(?<half>am|pm)? ?(?:z|utc|gmt)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?)?";
    private static final Pattern YEAR_FIRST = pattern("(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)");
    private static final Pattern YEAR_LAST =
            pattern("(?<day>\\d\\d?)([-/.])(?<month>\\d\\d?)\\2(?<year>\\d{4}|\\d\\d)");
    private static final Pattern DAY_NAME = pattern(
            WEEKDAY + "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[- /](?<month>[a-z]{3,9})\\.?,?[- /](?<year>\\d{4}|\\d\\d)");
    private static final Pattern NAME_DAY =
            pattern(WEEKDAY + "(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?<year>\\d{4})");
    private static final List<Pattern> UNAMBIGUOUS = List.of(YEAR_FIRST, DAY_NAME, NAME_DAY);
    /** Two-digit years under this are in the 2000s, as in POSIX. */
    private static final int CENTURY_PIVOT = 69;

    private SpelledTimes() {}

    private static Pattern pattern(String date) {
        return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
    }

    /** Rewrites the text as ISO 8601, or returns null if it has none of these formats. The date is not validated. */
    static @Nullable String iso(String text, DateOrder order) {
        Matcher match = YEAR_LAST.matcher(text);
        if (match.matches()) {
            // 1.2.10 is more likely a version than a date.
            boolean version = match.group("year").length() == 2
                    && !match.group(2).equals("/")
                    && match.end("year") < "01.02.24".length();
            return version ? null : order == DateOrder.DMY ? iso(match, "month", "day") : iso(match, "day", "month");
        }
        for (Pattern pattern : UNAMBIGUOUS) {
            if (match.usePattern(pattern).matches()) {
                return iso(match, "month", "day");
            }
        }
        return null;
    }

    /**
     * Whether the date is all numbers with a two-digit year, such as 01/02/03, where the year could be first or last.
     */
    static boolean hasShortYear(String text) {
        Matcher match = YEAR_LAST.matcher(text);
        return match.matches() && match.group("year").length() == 2;
    }

    static int withCentury(int shortYear) {
        return shortYear + (shortYear < CENTURY_PIVOT ? 2000 : 1900);
    }

    private static String iso(Matcher match, String monthGroup, String dayGroup) {
        int year = Integer.parseInt(match.group("year"));
        if (match.group("year").length() == 2) {
            year = withCentury(year);
        }
        StringBuilder iso = new StringBuilder();
        iso.append(two(year / 100)).append(two(year % 100));
        iso.append('-').append(two(month(match.group(monthGroup))));
        iso.append('-').append(two(Integer.parseInt(match.group(dayGroup))));
        if (match.group("hour") != null) {
            int hour = Integer.parseInt(match.group("hour"));
            String half = match.group("half");
            if (half != null && hour <= 12) {
                hour = hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
            }
            iso.append('T').append(two(hour)).append(':').append(match.group("minute"));
            iso.append(':').append(Objects.requireNonNullElse(match.group("second"), "00"));
            iso.append('.').append(Objects.requireNonNullElse(match.group("fraction"), "0"));
            String offset = match.group("offset");
            if (offset != null) {
                iso.append(offset, 0, 3)
                        .append(':')
                        .append(offset.length() == 3 ? "00" : offset.substring(offset.length() - 2));
            }
        }
        return iso.toString();
    }

    /** 0 for a word that names no month. */
    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String name = text.toLowerCase(Locale.ROOT);
        for (int i = 0; i < MONTHS.size(); i++) {
            if (MONTHS.get(i).startsWith(name)) {
                return i + 1;
            }
        }
        return 0;
    }

    private static String two(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
