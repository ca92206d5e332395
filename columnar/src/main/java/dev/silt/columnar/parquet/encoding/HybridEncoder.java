package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import java.util.Arrays;

/** Encodes Parquet's RLE/bit-packing hybrid encoding, which is used for levels and dictionary ids. */
public final class HybridEncoder {
    private static final int GROUP = 8;

    /** The longest bit-packed run that has a one-byte header. Common writers emit no longer ones. */
    private static final int MAX_PACKED = 63 * GROUP;

    /** Repeats that bit-pack into fewer bits than this are not worth the extra headers of an RLE run. */
    private static final int MIN_RUN_BITS = 96;

    private static final int SAMPLE = 64;

    /** {@link #MAX_PACKED} values of width 1, rounded down to whole 64-bit words, in bytes. */
    private static final int MAX_PACKED_WORD_BYTES = MAX_PACKED / Long.SIZE * Long.BYTES;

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
                // These values change too often to have useful runs, and searching would only mispredict branches.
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

    /** Encodes the first {@code count} bits of a bit set as values of width 1. RLE runs cover whole words only. */
    public static void encodeBits(long[] bits, int count, ByteSink out) {
        int words = count >>> 6;
        int packedFrom = 0;
        for (int word = 0; word < words; ) {
            int end = word + 1;
            if (bits[word] == 0 || bits[word] == -1) {
                while (end < words && bits[end] == bits[word]) {
                    end++;
                }
            }
            if ((end - word) * Long.SIZE >= MIN_RUN_BITS) {
                packedBits(bits, packedFrom, (word - packedFrom) * Long.BYTES, out);
                run((int) bits[word] & 1, (end - word) * Long.SIZE, 1, out);
                packedFrom = end;
            }
            word = end;
        }
        packedBits(bits, packedFrom, (count + 7) / GROUP - packedFrom * Long.BYTES, out);
    }

    private static void packedBits(long[] bits, int firstWord, int bytes, ByteSink out) {
        for (int done = 0; done < bytes; done += Long.BYTES) {
            if (done % MAX_PACKED_WORD_BYTES == 0) {
                out.write(Math.min(MAX_PACKED_WORD_BYTES, bytes - done) << 1 | 1);
            }
            out.writeFixed(bits[firstWord + done / Long.BYTES], Math.min(Long.BYTES, bytes - done));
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
