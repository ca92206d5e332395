package dev.silt.text;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the first values of a file, none of them blank, prove about its {@link Spelling}. */
final class Spellings {
    private static final int CHECKED_VALUES = 100;

    private Spellings() {}

    /** The mark that the columns of numbers agree on. Between commas, "1,5" may as well be a list. */
    static @Nullable DecimalMark decimalMark(List<List<String>> columns, char delimiter) {
        Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
        for (List<String> values : columns) {
            for (String value : values) {
                DecimalMark mark = SpelledNumbers.evidence(value);
                if (mark != null) {
                    if (!marks.contains(mark) && noText(values, new Spelling(mark, false, null))) {
                        marks.add(mark);
                    }
                    break;
                }
                if (Character.isLetter(value.charAt(0)) && ValueReader.of(value, Spelling.PLAIN) == Seen.TEXT) {
                    break;
                }
            }
        }
        if (marks.contains(DecimalMark.COMMA)) {
            return marks.size() == 1 && delimiter != ',' ? DecimalMark.COMMA : null;
        }
        return marks.isEmpty() ? null : DecimalMark.POINT;
    }

    static boolean noText(List<String> values, Spelling spelling) {
        return values.stream().limit(CHECKED_VALUES).allMatch(value -> ValueReader.of(value, spelling) != Seen.TEXT);
    }

    /** The order that some of the values prove and none contradicts. */
    static @Nullable DateOrder dateOrder(List<String> values) {
        Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
        for (String value : values) {
            if (ValueReader.of(value, Spelling.PLAIN) == Seen.NULL_WORD) {
                continue;
            }
            if (!SpelledTimes.hasYearLast(value)) {
                return null;
            }
            orders.removeIf(order -> ValueReader.of(value, new Spelling(null, false, order)) == Seen.TEXT);
        }
        // 31/01/24 may have the year first, but 01/31/24 cannot.
        boolean proven = orders.size() == 1
                && (orders.contains(DateOrder.MDY) || values.stream().noneMatch(SpelledTimes::hasShortYear));
        return proven ? orders.iterator().next() : null;
    }
}
