package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bit sets in long arrays, lowest bit first. In a validity, a set bit means not null, and a null array no nulls. */
@Internal
public final class Bits {
    private Bits() {}

    public static int words(int bits) {
        return (bits + 63) >>> 6;
    }

    public static long[] allocate(int bits) {
        return new long[words(bits)];
    }

    public static long[] allSet(int bits) {
        long[] words = allocate(bits);
        Arrays.fill(words, -1L);
        return words;
    }

    public static boolean get(long[] bits, int index) {
        return (bits[index >>> 6] >>> index & 1) != 0;
    }

    public static void set(long[] bits, int index) {
        bits[index >>> 6] |= 1L << index;
    }

    public static void clear(long[] bits, int index) {
        bits[index >>> 6] &= ~(1L << index);
    }

    /** Counts the set bits from {@code from} until {@code to}. */
    public static int count(long[] bits, int from, int to) {
        if (from >= to) {
            return 0;
        }
        int last = (to - 1) >>> 6;
        int count = 0;
        long mask = -1L << from;
        for (int word = from >>> 6; word < last; word++) {
            count += Long.bitCount(bits[word] & mask);
            mask = -1L;
        }
        return count + Long.bitCount(bits[last] & mask & (-1L >>> -to));
    }

    /** Clears the bits of {@code target}, from {@code at} on, that are clear in {@code source} from {@code from} until {@code to}. */
    public static void clearUnset(long[] source, int from, int to, long[] target, int at) {
        for (int bit = from; bit < to; ) {
            int place = at + bit - from;
            int count = Math.min(to - bit, 64 - Math.max(bit & 63, place & 63));
            long unset = ~source[bit >>> 6] >>> bit & -1L >>> -count;
            target[place >>> 6] &= ~(unset << place);
            bit += count;
        }
    }

    /** Returns the AND of two validities. That is {@code left} itself if {@code right} clears none of its bits. */
    public static long @Nullable [] and(long @Nullable [] left, long @Nullable [] right, int size) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        long[] both = allocate(size);
        long lost = 0;
        for (int word = 0; word < both.length; word++) {
            both[word] = left[word] & right[word];
            lost |= both[word] ^ left[word];
        }
        return lost == 0 ? left : both;
    }
}
