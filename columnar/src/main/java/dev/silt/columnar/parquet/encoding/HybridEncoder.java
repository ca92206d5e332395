package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import java.util.Arrays;

/** Parquet's mix of repeated runs and bit-packed groups, used for levels and dictionary ids. */
public final class HybridEncoder {
    private static final int GROUP = 8;

    /** The most values whose bit-packed run has a one-byte header, which is all that common writers emit. */
    private static final int MAX_PACKED = 63 * GROUP;

    /** A run that would pack into fewer bits is not worth a header and a break in the packed values. */
    private static final int MIN_RUN_BITS = 96;

    private static final int SAMPLE = 64;

    private HybridEncoder() {}

    /** The bits needed for values up to {@code max}. */
    public static int width(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** Encodes the first {@code count} values, each in {@code width} bits, from 1 to 28. */
    public static void encode(int[] values, int count, int width, ByteSink out) {
        int minRun = Math.max(GROUP, MIN_RUN_BITS / width);
        int packedFrom = 0;
        int position = 0;
        while (position + minRun <= count) {
            int value = values[position];
            int end = position + 1;
            while (end < count && values[end] == value) {
                end++;
            }
            if (end - position >= minRun) {
                packed(values, packedFrom, position, width, out);
                run(value, end - position, width, out);
                packedFrom = end;
                position = end;
            } else if (position + MAX_PACKED <= count && changes(values, position) * minRun > SAMPLE) {
                // Looking for runs among values that change this often would only mispredict.
                position += MAX_PACKED;
            } else {
                position += (end - position + GROUP - 1) & -GROUP;
            }
        }
        int whole = packedFrom + ((count - packedFrom) & -GROUP);
        packed(values, packedFrom, whole, width, out);
        if (whole < count) {
            packed(Arrays.copyOf(Arrays.copyOfRange(values, whole, count), GROUP), 0, GROUP, width, out);
        }
    }

    /** Encodes one value {@code count} times. */
    public static void run(int value, int count, int width, ByteSink out) {
        out.writeVarint((long) count << 1);
        out.writeFixed(value, (width + 7) >>> 3);
    }

    private static int changes(int[] values, int from) {
        int changes = 0;
        for (int i = from; i < from + SAMPLE; i++) {
            changes += -(values[i] ^ values[i + 1]) >>> 31;
        }
        return changes;
    }

    private static void packed(int[] values, int from, int to, int width, ByteSink out) {
        for (int start = from; start < to; start += MAX_PACKED) {
            int count = Math.min(MAX_PACKED, to - start);
            out.write((count / GROUP) << 1 | 1);
            BitPackingEncoder.pack(values, start, count, width, out);
        }
    }
}
