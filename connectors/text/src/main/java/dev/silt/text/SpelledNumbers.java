package dev.silt.text;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as spreadsheets show them: with grouped thousands, or a decimal comma. */
final class SpelledNumbers {
    private static final String SPACES = " \u00A0\u202F\u2009'\u2019";
    private static final Pattern WITH_POINT = grouped(',', '.');
    private static final Pattern WITH_COMMA = grouped('.', ',');

    private SpelledNumbers() {}

    private static Pattern grouped(char group, char mark) {
        return Pattern.compile("[-+\u2212]?(?:\\d+|[1-9]\\d{0,2}([" + group + SPACES
                + "])\\d{3}(?:\\1\\d{3}){0,11})(?:[" + mark + "]\\d+)?(?:[eE][-+]?\\d+)?");
    }

    /** Rewrites full-width characters as ASCII, and the accounting negatives (1.50) and 1.50- as -1.50. */
    static String withPlainSignAndDigits(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] >= '\uFF0B' && chars[i] <= '\uFF19') {
                chars[i] = (char) (chars[i] - '\uFF10' + '0');
            }
        }
        int last = chars.length - 1;
        if (last > 1 && chars[0] == '(' && chars[last] == ')') {
            return "-" + new String(chars, 1, last - 1);
        }
        return chars[last] == '-' ? "-" + new String(chars, 0, last) : new String(chars);
    }

    /** The text as a plain number with a point, or null if it is no number under this mark. */
    static @Nullable String plain(String text, DecimalMark mark) {
        if (!(mark == DecimalMark.POINT ? WITH_POINT : WITH_COMMA).matcher(text).matches()) {
            return null;
        }
        char fraction = mark == DecimalMark.POINT ? '.' : ',';
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == fraction) {
                plain.append('.');
            } else if (c != '.' && c != ',' && SPACES.indexOf(c) < 0) {
                plain.append(c == '\u2212' ? '-' : c);
            }
        }
        return plain.toString();
    }

    /** The decimal mark that the text proves, by being a number under that mark only. Null if it proves neither. */
    static @Nullable DecimalMark evidence(String text) {
        boolean point = text.indexOf('.') >= 0;
        boolean comma = text.indexOf(',') >= 0;
        if (!point && !comma) {
            return null;
        }
        boolean withPoint = plain(text, DecimalMark.POINT) != null;
        if (withPoint == (plain(text, DecimalMark.COMMA) != null)) {
            return null;
        }
        // 10.200.100.254 is more likely an address than a sign of decimal commas.
        return withPoint ? DecimalMark.POINT : comma ? DecimalMark.COMMA : null;
    }
}
