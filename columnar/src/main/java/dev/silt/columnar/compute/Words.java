package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes eight bytes of a byte array at a time. */
public final class Words {
    private static final VarHandle LITTLE_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] LOW_BYTES = {
        0, 0xffL, 0xffffL, 0xffffffL, 0xffffffffL, 0xffffffffffL, 0xffffffffffffL, 0xffffffffffffffL, -1L
    };

    private Words() {}

    /** Eight bytes, little-endian. */
    public static long get(byte[] data, int position) {
        return (long) LITTLE_ENDIAN.get(data, position);
    }

    /** Writes eight bytes, little-endian. */
    public static void set(byte[] data, int position, long value) {
        LITTLE_ENDIAN.set(data, position, value);
    }

    /** The first {@code length} bytes, from 0 to 8, little-endian and padded with zeros. */
    public static long head(byte[] data, int position, int length) {
        return position <= data.length - Long.BYTES
                ? get(data, position) & LOW_BYTES[length]
                : headNearEnd(data, position, length);
    }

    /** Returns a value's first eight bytes as a signed sort key. If two keys differ, they order the values. */
    public static long prefix(Kind kind, byte[] data, int start, int end) {
        long word = bigEndian(data, start, end);
        return kind == Kind.WIDE_DECIMAL ? word : word ^ Long.MIN_VALUE;
    }

    /** The first eight bytes of a value, the first highest, padded with zeros. */
    public static long bigEndian(byte[] data, int start, int end) {
        return Long.reverseBytes(head(data, start, Math.min(end - start, Long.BYTES)));
    }

    /** Compares two values in one array, as unsigned bytes, given that their {@link #bigEndian} words are equal. */
    public static int compareAfterFirst(byte[] data, int left, int leftEnd, int right, int rightEnd) {
        int last = Math.min(leftEnd - left, rightEnd - right) - Long.BYTES;
        // The last word overlaps the previous one, so that no partial word has to be read.
        for (int done = 0; done < last; ) {
            done = Math.min(done + Long.BYTES, last);
            long one = get(data, left + done);
            long other = get(data, right + done);
            if (one != other) {
                return Long.reverseBytes(one) + Long.MIN_VALUE < Long.reverseBytes(other) + Long.MIN_VALUE ? -1 : 1;
            }
        }
        return (leftEnd - left) - (rightEnd - right);
    }

    private static long headNearEnd(byte[] data, int position, int length) {
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (data[position + i] & 0xffL) << (8 * i);
        }
        return word;
    }
}
