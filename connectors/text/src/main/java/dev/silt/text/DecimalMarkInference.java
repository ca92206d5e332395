package dev.silt.text;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Infers a CSV file's decimal mark from the non-blank values of its first rows. */
final class DecimalMarkInference {
    private static final int CHECKED_VALUES = 100;

    private DecimalMarkInference() {}

    /** The mark that the columns of numbers agree on. */
    static @Nullable DecimalMark decimalMark(List<List<String>> columns, char delimiter) {
        Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
        for (List<String> values : columns) {
            for (String value : values) {
                if (value.indexOf(':') >= 0) {
                    break;
                }
                DecimalMark mark = SpelledNumbers.evidence(value);
                if (mark != null) {
                    if (!marks.contains(mark) && noText(values, new Spelling(mark, false, null))) {
                        marks.add(mark);
                    }
                    break;
                }
                if (Character.isLetter(value.charAt(0)) && ValueReader.of(value, Spelling.PLAIN) == ValueKinds.TEXT) {
                    break;
                }
            }
        }
        return agreedMark(marks, delimiter);
    }

    /**
     * The mark, if exactly one was proven. A decimal comma is not inferred in a comma-delimited file, where "1,5" may
     * be a list.
     */
    static @Nullable DecimalMark agreedMark(Set<DecimalMark> marks, char delimiter) {
        if (marks.contains(DecimalMark.COMMA)) {
            return marks.size() == 1 && delimiter != ',' ? DecimalMark.COMMA : null;
        }
        return marks.isEmpty() ? null : DecimalMark.POINT;
    }

    /** Whether a value is a number only once the mark is known. */
    static boolean dependOnMark(List<String> values, char delimiter) {
        Spelling open = new Spelling(null, delimiter == ';', null);
        for (String value : values) {
            if ((value.indexOf(',') >= 0 || (open.pointIsUnclear() && value.indexOf('.') >= 0))
                    && ValueReader.of(value, open) == ValueKinds.UNCLEAR_NUMBER) {
                return true;
            }
        }
        return false;
    }

    static boolean noText(List<String> values, Spelling spelling) {
        return values.stream()
                .limit(CHECKED_VALUES)
                .allMatch(value -> ValueReader.of(value, spelling) != ValueKinds.TEXT);
    }
}
