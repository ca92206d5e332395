package dev.silt.text;

import java.util.regex.Pattern;

/**
 * Guards against CSV injection, by putting apostrophes before text that a spreadsheet would run as a formula. Text that
 * already looks escaped is escaped again, so the escape can always be undone.
 */
final class Formulas {
    static final char MARK = '\'';

    /** The characters that start a formula, and their full-width forms, which East Asian spreadsheets also accept. */
    private static final String SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    private static final Pattern NUMBER = Pattern.compile("[-+](?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Formulas() {}

    /** A quick test on the first UTF-8 byte: if it is false, {@link #escape} leaves the text unchanged. */
    static boolean mayStartWith(byte first) {
        return (first >= 0 && first < '0') || first == '=' || first == '@' || first == (byte) 0xef;
    }

    static String escape(String text) {
        int marks = leadingMarks(text);
        int escape = escapeLength(text, marks);
        return marks == 0 || marks >= escape ? String.valueOf(MARK).repeat(escape) + text : text;
    }

    static String unescape(String text) {
        int marks = leadingMarks(text);
        int escape = escapeLength(text, marks);
        return marks >= escape ? text.substring(escape) : text;
    }

    private static int leadingMarks(String text) {
        int marks = 0;
        while (marks < text.length() && text.charAt(marks) == MARK) {
            marks++;
        }
        return marks;
    }

    /**
     * The number of apostrophes that escape the text from {@code from} on, or 0 if it is no formula. Text that contains
     * an apostrophe needs two, since one could be the start of a quotation such as '-'.
     */
    private static int escapeLength(String text, int from) {
        int sign = from;
        while (sign < text.length() && text.charAt(sign) <= ' ') {
            sign++;
        }
        boolean runs = sign + 1 < text.length()
                && SIGNS.indexOf(text.charAt(sign)) >= 0
                && !NUMBER.matcher(text).region(sign, text.length()).matches();
        return !runs ? 0 : text.indexOf(MARK, from) < 0 ? 1 : 2;
    }
}
