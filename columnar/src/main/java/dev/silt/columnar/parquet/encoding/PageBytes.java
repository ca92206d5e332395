package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.Words;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A place in a page's bytes. The array goes on for {@link #PADDING} bytes, so that decoders may load whole words. */
public final class PageBytes {
    public static final int PADDING = 16;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    final byte[] data;
    private final int end;
    private int position;

    public PageBytes(byte[] data, int start, int end) {
        this.data = data;
        this.position = start;
        this.end = end;
    }

    public static PageBytes copyOf(byte[] bytes) {
        return new PageBytes(Arrays.copyOf(bytes, bytes.length + PADDING), 0, bytes.length);
    }

    static int intAt(byte[] data, int index) {
        return (int) INT.get(data, index);
    }

    /** At least 57 bits, starting at a bit position. */
    static long bitsAt(byte[] data, long bit) {
        return Words.get(data, (int) (bit >>> 3)) >>> (bit & 7);
    }

    public int remaining() {
        return end - position;
    }

    /** Moves past {@code length} bytes, and returns where they start. */
    int take(long length) {
        if (length < 0 || length > end - position) {
            throw new DamagedDataException("a page ends before its values do");
        }
        int start = position;
        position += (int) length;
        return start;
    }

    /** Moves past {@code length} bytes, and returns them. */
    public PageBytes slice(int length) {
        int start = take(length);
        return new PageBytes(data, start, position);
    }

    public int readInt() {
        return intAt(data, take(Integer.BYTES));
    }

    public int readByte() {
        return data[take(1)] & 0xff;
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int part = readByte();
            value |= (long) (part & 0x7f) << shift;
            if (part < 0x80) {
                return value;
            }
        }
        throw new DamagedDataException("a number has more than 64 bits");
    }

    long readZigZag() {
        long value = readVarint();
        return value >>> 1 ^ -(value & 1);
    }
}
