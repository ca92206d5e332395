package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.UnsupportedFeatureException;
import java.util.Arrays;

/** Byte strings one after another, as decoders append them. */
public final class DecodedBytes {
    private static final int MOST_BYTES = 1 << 30;

    int[] offsets;
    byte[] data;
    int size;

    public DecodedBytes(int values, int bytes) {
        offsets = new int[values + 1];
        data = new byte[bytes];
    }

    public int[] offsets() {
        return offsets;
    }

    public byte[] data() {
        return data;
    }

    public int length() {
        return offsets[size];
    }

    /** Makes room for the offsets of this many values in all. */
    public void ensureValues(int values) {
        if (offsets.length <= values) {
            offsets = Arrays.copyOf(offsets, Math.max(values + 1, offsets.length * 2));
        }
    }

    public void append(byte[] bytes, int start, int length) {
        int at = offsets[size];
        System.arraycopy(bytes, start, reserve(length), at, length);
        offsets[++size] = at + length;
    }

    /** Ends {@code count} values whose bytes are in place already. */
    void addLengths(long[] lengths, int from, int count) {
        int[] ends = offsets;
        int first = size + 1;
        int end = ends[size];
        for (int i = 0; i < count; i++) {
            end += (int) lengths[from + i];
            ends[first + i] = end;
        }
        size += count;
    }

    /** Makes room for this many more bytes. */
    byte[] reserve(long bytes) {
        long needed = offsets[size] + bytes;
        if (needed > data.length) {
            if (needed > MOST_BYTES) {
                throw new UnsupportedFeatureException("a few rows hold more than 1 GiB");
            }
            data = Arrays.copyOf(data, (int) Math.max(needed, data.length * 3L / 2));
        }
        return data;
    }
}
