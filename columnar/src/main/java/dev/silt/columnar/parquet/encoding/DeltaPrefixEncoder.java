package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Words;

/**
 * Encodes DELTA_BYTE_ARRAY: for each value, the length of the prefix that it shares with the previous one, and its
 * suffix.
 *
 * <p>Short prefixes occur by chance, and storing their lengths costs more than they save. If a sample of the page shows
 * only short ones, every prefix length is written as 0 and the values are copied in one call.
 */
public final class DeltaPrefixEncoder {
    private static final int SAMPLE_STRETCHES = 4;
    private static final int STRETCH_VALUES = 32;
    private static final int LEAST_AVERAGE_PREFIX = 3;
    private static final double LEAST_SHARED_PART = 0.08;

    private long[] prefixes = new long[0];

    /** Encodes {@code count} values that lie end to end in {@code bytes}. It overwrites the bytes and the lengths. */
    public void encode(ByteSink bytes, long[] lengths, int count, ByteSink out) {
        byte[] data = bytes.reserve(Long.BYTES);
        int size = bytes.size();
        if (prefixesSaveSpace(data, lengths, count)) {
            if (prefixes.length < count) {
                prefixes = new long[count + count / 2];
            }
            findPrefixes(data, lengths, count, prefixes);
            size = dropPrefixes(data, lengths, count, prefixes);
            DeltaEncoder.encode(prefixes, 0, count, true, out);
        } else {
            DeltaEncoder.encodeZeros(count, out);
        }
        DeltaEncoder.encode(lengths, 0, count, true, out);
        out.write(data, 0, size);
    }

    private static boolean prefixesSaveSpace(byte[] data, long[] lengths, int count) {
        int stride = Math.max(STRETCH_VALUES, count / SAMPLE_STRETCHES);
        long sampled = 0;
        long shared = 0;
        long total = 0;
        int start = 0;
        for (int first = 0; first < count; first += stride) {
            int at = start;
            for (int i = first + 1; i < Math.min(count, first + STRETCH_VALUES); i++) {
                int before = (int) lengths[i - 1];
                shared += commonPrefix(data, at, at + before, Math.min(before, (int) lengths[i]));
                total += lengths[i];
                sampled++;
                at += before;
            }
            start += (int) DeltaDecoder.total(lengths, first, Math.min(count, first + stride));
        }
        return shared > LEAST_AVERAGE_PREFIX * sampled && shared > LEAST_SHARED_PART * total;
    }

    private static void findPrefixes(byte[] data, long[] lengths, int count, long[] prefixes) {
        int before = 0;
        for (int i = 0, start = 0; i < count; i++) {
            int length = (int) lengths[i];
            prefixes[i] = commonPrefix(data, start - before, start, Math.min(before, length));
            start += length;
            before = length;
        }
    }

    /** Compares eight bytes at a time, so the array must extend eight bytes past both values. */
    private static int commonPrefix(byte[] data, int left, int right, int most) {
        int same = 0;
        long difference = Words.get(data, left) ^ Words.get(data, right);
        while (difference == 0 && same + Long.BYTES < most) {
            same += Long.BYTES;
            difference = Words.get(data, left + same) ^ Words.get(data, right + same);
        }
        return Math.min(most, same + (Long.numberOfTrailingZeros(difference) >>> 3));
    }

    /**
     * Removes the prefixes in place, replaces each length with that of the suffix, and returns the suffixes' total
     * size.
     */
    private static int dropPrefixes(byte[] data, long[] lengths, int count, long[] prefixes) {
        int size = 0;
        for (int i = 0, end = 0; i < count; i++) {
            end += (int) lengths[i];
            int suffix = (int) (lengths[i] - prefixes[i]);
            System.arraycopy(data, end - suffix, data, size, suffix);
            lengths[i] = suffix;
            size += suffix;
        }
        return size;
    }
}
