package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Bits;
import org.jspecify.annotations.Nullable;

/** Operations on bitmaps that have one bit for each row. No argument is modified. */
final class RowBitmaps {
    private RowBitmaps() {}

    /** Returns the rows in both. As with a validity bitmap, a null {@code right} stands for all rows. */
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

    /** Returns the rows in {@code left} only. As with a validity bitmap, a null {@code right} stands for all rows. */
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
