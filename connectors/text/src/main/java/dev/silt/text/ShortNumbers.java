package dev.silt.text;

import dev.silt.columnar.vector.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual numbers of a column whose type is known, straight from the parser's characters. That costs no more
 * than keeping their text would. All other text is left to {@link ValueReader}.
 */
final class ShortNumbers {
    static final long NONE = Long.MIN_VALUE;

    private static final int NO_MARK = -1;

    private final boolean floating;
    private final int mostDigits;
    private final int mark;

    private ShortNumbers(boolean floating, int mostDigits, int mark) {
        this.floating = floating;
        this.mostDigits = mostDigits;
        this.mark = mark;
    }

    /** Null for a type that has no such values. */
    static @Nullable ShortNumbers of(Kind kind, Spelling spelling) {
        return switch (kind) {
            case INT -> new ShortNumbers(false, 9, NO_MARK);
            case LONG -> new ShortNumbers(false, NumberReader.LONG_DIGITS, NO_MARK);
            case DOUBLE ->
                new ShortNumbers(
                        true,
                        NumberReader.SAFE_DOUBLE_DIGITS,
                        spelling.pointIsUnclear() ? NO_MARK : spelling.markCharacter());
            default -> null;
        };
    }

    /** The value as a vector holds it, or {@link #NONE}. */
    long read(char[] text, int start, int end) {
        boolean negative = start < end && text[start] == '-';
        int first = negative ? start + 1 : start;
        int markAt = end;
        long sum = 0;
        for (int at = first; at < end; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                sum = sum * 10 + digit;
            } else if (text[at] == mark && markAt == end) {
                markAt = at;
            } else {
                return NONE;
            }
        }
        int scale = Math.max(0, end - markAt - 1);
        int digits = markAt - first + scale;
        if (digits == 0 || digits > mostDigits) {
            return NONE;
        }
        if (!floating) {
            return negative ? -sum : sum;
        }
        double size = NumberReader.scaled(sum, scale);
        return Double.doubleToRawLongBits(negative ? -size : size);
    }
}
