package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import java.util.Arrays;

/** Encodes DELTA_BINARY_PACKED: the differences between consecutive values, minus each block's smallest, bit-packed. */
public final class DeltaEncoder {
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK = 64;
    private static final int BLOCK = MINIBLOCKS * MINIBLOCK;

    private DeltaEncoder() {}

    /**
     * Encodes {@code count} values from {@code from}.
     *
     * @param narrow whether the column is INT32, whose differences wrap at 32 bits
     */
    public static void encode(long[] values, int from, int count, boolean narrow, ByteSink out) {
        writeHeader(count, count == 0 ? 0 : values[from], out);
        long[] deltas = new long[BLOCK];
        int[] small = new int[MINIBLOCK];
        for (int done = 1; done < count; done += BLOCK) {
            int size = Math.min(BLOCK, count - done);
            long min = differences(values, from + done, size, narrow ? Integer.SIZE : 0, deltas);
            Arrays.fill(deltas, size, BLOCK, min);
            out.writeZigzag(min);
            int widthsAt = out.size();
            out.writeFixed(0, MINIBLOCKS);
            for (int start = 0; start < size; start += MINIBLOCK) {
                int width = width(deltas, start, min, small);
                out.array()[widthsAt + start / MINIBLOCK] = (byte) width;
                if (width > BitPackingEncoder.MAX_INT_WIDTH) {
                    BitPackingEncoder.pack(deltas, start, MINIBLOCK, min, width, out);
                } else if (width > 0) {
                    BitPackingEncoder.pack(small, 0, MINIBLOCK, width, out);
                }
            }
        }
    }

    /** Encodes {@code count} zeros. */
    static void encodeZeros(int count, ByteSink out) {
        writeHeader(count, 0, out);
        for (int done = 1; done < count; done += BLOCK) {
            // The block's smallest difference, and each miniblock's width.
            out.writeFixed(0, 1 + MINIBLOCKS);
        }
    }

    private static void writeHeader(int count, long first, ByteSink out) {
        out.writeVarint(BLOCK);
        out.writeVarint(MINIBLOCKS);
        out.writeVarint(count);
        out.writeZigzag(first);
    }

    private static long differences(long[] values, int from, int size, int unusedBits, long[] deltas) {
        long min = Long.MAX_VALUE;
        for (int i = 0; i < size; i++) {
            long delta = (values[from + i] - values[from + i - 1]) << unusedBits >> unusedBits;
            deltas[i] = delta;
            min = Math.min(min, delta);
        }
        return min;
    }

    /** Returns a miniblock's bit width. Also copies its values to {@code small}, for use if they fit in an int. */
    private static int width(long[] deltas, int start, long min, int[] small) {
        long bits = 0;
        for (int i = 0; i < MINIBLOCK; i++) {
            long value = deltas[start + i] - min;
            bits |= value;
            small[i] = (int) value;
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
        return width > BitPackingEncoder.MAX_WIDTH ? Long.SIZE : width;
    }
}
