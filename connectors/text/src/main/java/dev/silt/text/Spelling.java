package dev.silt.text;

import org.jspecify.annotations.Nullable;

/**
 * How one column writes numbers and dates.
 *
 * @param mark null if unknown, so that 1,234 is ambiguous
 * @param commaLikely whether the file is of a kind that often has decimal commas, so that while the mark is unknown 1,5
 *     is a number and 1.234 is ambiguous too
 * @param order null if unknown, so that 01/02/2024 is ambiguous
 */
record Spelling(
        @Nullable DecimalMark mark,
        boolean commaLikely,
        @Nullable DateOrder order) {
    static final Spelling PLAIN = new Spelling(null, false, null);

    char markCharacter() {
        return mark == DecimalMark.COMMA ? ',' : '.';
    }

    boolean pointIsUnclear() {
        return mark == null && commaLikely;
    }
}
