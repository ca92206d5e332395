package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Words;

/** Bit-packs values, lowest bit first. Every step stores a whole 64-bit word, so the loops have no branches. */
final class BitPackingEncoder {
    /** The largest bit width that fits in a 64-bit word beside up to seven bits left over from the previous value. */
    static final int MAX_WIDTH = 56;

    /** The largest bit width that the {@code int[]} overload of {@code pack} accepts. */
    static final int MAX_INT_WIDTH = 28;

    private BitPackingEncoder() {}

    /** Packs groups of eight values, each group into {@code width} bytes, up to {@link #MAX_INT_WIDTH}. */
    static void pack(int[] values, int from, int count, int width, ByteSink out) {
        int length = (count * width) >>> 3;
        byte[] bytes = out.reserve(length + Long.BYTES);
        if (width <= 8) {
            packNarrow(values, from, from + count, width, bytes, out.size());
        } else if (width <= 16) {
            packMedium(values, from, from + count, width, bytes, out.size());
        } else {
            packWide(values, from, from + count, width, bytes, out.size());
        }
        out.resize(out.size() + length);
    }

    private static void packNarrow(int[] values, int from, int to, int width, byte[] bytes, int start) {
        for (int i = from, position = start; i < to; i += 8, position += width) {
            Words.set(bytes, position, four(values, i, width) | four(values, i + 4, width) << (4 * width));
        }
    }

    private static void packMedium(int[] values, int from, int to, int width, byte[] bytes, int start) {
        for (int i = from, position = start; i < to; i += 8, position += width) {
            long second = four(values, i + 4, width);
            // Shift twice, because Java takes a shift count modulo 64, so a single shift by 64 would do nothing.
            Words.set(bytes, position, four(values, i, width) | second << (2 * width) << (2 * width));
            Words.set(bytes, position + Long.BYTES, second >>> (Long.SIZE - 4 * width));
        }
    }

    private static void packWide(int[] values, int from, int to, int width, byte[] bytes, int start) {
        int half = width >>> 1;
        int nibble = 4 * (width & 1);
        for (int i = from, position = start; i < to; i += 8, position += width) {
            long second = two(values, i + 2, width);
            long high = second >>> (Long.SIZE - 2 * width);
            Words.set(bytes, position, two(values, i, width) | second << (2 * width));
            Words.set(bytes, position + Long.BYTES, high);
            // With an odd width, the second four values start in the middle of a byte.
            long third = high >>> (8 * half - Long.SIZE) | two(values, i + 4, width) << nibble;
            long fourth = two(values, i + 6, width);
            Words.set(bytes, position + half, third | fourth << (2 * width + nibble));
            Words.set(bytes, position + half + Long.BYTES, fourth >>> (Long.SIZE - 2 * width - nibble));
        }
    }

    private static long two(int[] values, int i, int width) {
        return values[i] | (long) values[i + 1] << width;
    }

    private static long four(int[] values, int i, int width) {
        return two(values, i, width) | two(values, i + 2, width) << (2 * width);
    }

    /**
     * Packs each value minus {@code base}. The width is at most {@link #MAX_WIDTH}, or exactly 64, and the count is a
     * multiple of 8.
     */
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
