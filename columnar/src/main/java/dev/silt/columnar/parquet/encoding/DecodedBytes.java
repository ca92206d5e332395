package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.Limits;
import dev.silt.columnar.memory.HeapLimit;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** A growable buffer of byte strings, held as offsets and data, to which decoders append. */
public final class DecodedBytes {
    private final long mostBytes;

    int[] offsets;
    byte[] data;
    int size;

    public DecodedBytes(int values, int bytes) {
        this(values, bytes, Limits.ROW_BYTES);
    }

    /**
     * Allocates room for this many values and bytes. If it must grow past {@code mostBytes}, it first checks the size
     * with {@link HeapLimit#require}.
     */
    public DecodedBytes(int values, int bytes, long mostBytes) {
        this.mostBytes = mostBytes;
        offsets = new int[values + 1];
        data = new byte[bytes];
    }

    public int[] offsets() {
        return offsets;
    }

    public byte[] data() {
        return data;
    }

    /** Returns the total length of the values so far, in bytes. */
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

    /** Appends a value of {@code length} bytes. {@code fill} writes them, given the target array and offset. */
    public void append(int length, ObjIntConsumer<byte[]> fill) {
        int at = offsets[size];
        fill.accept(reserve(length), at);
        offsets[++size] = at + length;
    }

    /** Adds the offsets of {@code count} values whose bytes have already been copied in. */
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
            if (needed > mostBytes) {
                HeapLimit.require(size == 0 ? "the value takes" : "the values take at least", needed);
            }
            data = Arrays.copyOf(data, (int) Math.max(needed, data.length * 3L / 2));
        }
        return data;
    }
}
