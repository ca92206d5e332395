package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Bits;
import org.jspecify.annotations.Nullable;

/** Sets of rows as bits. A result is as long as the first argument, and no argument is changed. */
final class Masks {
    private Masks() {}

    /** A null {@code right} has all rows, as a validity does. */
    static long[] and(long[] left, long @Nullable [] right) {
        if (right == null) {
            return left;
        }
        long[] result = new long[Math.min(left.length, right.length)];
        for (int word = 0; word < result.length; word++) {
            result[word] = left[word] & right[word];
        }
        return result;
    }

    /** A null {@code right} has all rows, as a validity does. */
    static long[] andNot(long[] left, long @Nullable [] right) {
        long[] result = new long[left.length];
        for (int word = 0; right != null && word < result.length; word++) {
            result[word] = left[word] & ~right[word];
        }
        return result;
    }

    static long[] or(long[] left, long[] right) {
        long[] result = new long[left.length];
        for (int word = 0; word < result.length; word++) {
            result[word] = left[word] | right[word];
        }
        return result;
    }

    static boolean isEmpty(long[] mask) {
        for (long word : mask) {
            if (word != 0) {
                return false;
            }
        }
        return true;
    }

    static int[] rows(long[] mask) {
        int[] rows = new int[Bits.count(mask, 0, mask.length * Long.SIZE)];
        int count = 0;
        for (int word = 0; word < mask.length; word++) {
            for (long bits = mask[word]; bits != 0; bits &= bits - 1) {
                rows[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return rows;
    }
}
