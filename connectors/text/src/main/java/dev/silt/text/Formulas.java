package dev.silt.text;

import java.util.regex.Pattern;

/**
 * Keeps text from running in a spreadsheet, by apostrophes before it. Text that already looks escaped is escaped too, so
 * the escape can always be undone.
 */
final class Formulas {
    static final char MARK = '\'';

    /** With their full-width forms, which East Asian spreadsheets run as well. */
    private static final String SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    private static final Pattern NUMBER = Pattern.compile("[-+](?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Formulas() {}

    /** False for most UTF-8 text that {@link #escape} would leave as it is. */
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

    /** The marks that the text after {@code from} needs. One would not tell an escape from a quotation such as '-'. */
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
