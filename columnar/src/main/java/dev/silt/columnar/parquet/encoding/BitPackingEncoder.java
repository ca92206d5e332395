package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Words;

/** Packs values side by side, lowest bit first. Every step stores a whole word, so the loops have no branches. */
final class BitPackingEncoder {
    /** The widest value that fits in a word beside the seven bits that may be waiting there. */
    static final int MAX_WIDTH = 56;

    private BitPackingEncoder() {}

    /** Packs an even number of values, two at a time, so {@code width} is at most half of {@link #MAX_WIDTH}. */
    static void pack(int[] values, int from, int count, int width, ByteSink out) {
        int length = (count * width) >>> 3;
        byte[] bytes = out.reserve(length);
        int position = out.size();
        long word = 0;
        int bits = 0;
        for (int i = from; i < from + count; i += 2) {
            word |= (values[i] | (long) values[i + 1] << width) << bits;
            bits += 2 * width;
            Words.set(bytes, position, word);
            position += bits >>> 3;
            word >>>= bits & ~7;
            bits &= 7;
        }
        out.resize(out.size() + length);
    }

    /** Packs each value less {@code base}, in up to {@link #MAX_WIDTH} bits or in 64. The count is a multiple of 8. */
    static void pack(long[] values, int from, int count, long base, int width, ByteSink out) {
        int length = (count * width) >>> 3;
        byte[] bytes = out.reserve(length);
        int position = out.size();
        long word = 0;
        int bits = 0;
        long carry = width == Long.SIZE ? 0 : -1;
        for (int i = from; i < from + count; i++) {
            word |= (values[i] - base) << bits;
            bits += width;
            Words.set(bytes, position, word);
            position += bits >>> 3;
            word = word >>> (bits & ~7) & carry;
            bits &= 7;
        }
        out.resize(out.size() + length);
    }
}
