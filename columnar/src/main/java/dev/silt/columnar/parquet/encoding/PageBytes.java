package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.Words;
import dev.silt.columnar.memory.HeapLimit;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read cursor over a page's uncompressed bytes. The array extends {@link #PADDING} bytes past the page, so that
 * decoders may load whole 64-bit words.
 *
 * <p>A page that is too large to hold in memory is streamed. {@link #take} then replaces {@link #data} whenever it runs
 * out, so a decoder must read that field after the call. An array that was replaced keeps its contents.
 */
public final class PageBytes {
    public static final int PADDING = 16;

    static final String ENDS_EARLY = "a page ends before its values do";

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int REFILL_BYTES = 2 << 20;

    byte[] data;
    private int end;
    private int position;
    private @Nullable InputStream stream;
    private int unread;

    public PageBytes(byte[] data, int start, int end) {
        this.data = data;
        this.position = start;
        this.end = end;
    }

    /**
     * Returns a page of {@code size} bytes: {@code first}, and then the stream {@code rest}, which the caller closes.
     */
    public static PageBytes streamed(byte[] first, InputStream rest, int size) {
        PageBytes page = copyOf(first);
        page.stream = rest;
        page.unread = size - first.length;
        return page;
    }

    public static PageBytes copyOf(byte[] bytes) {
        return new PageBytes(Arrays.copyOf(bytes, bytes.length + PADDING), 0, bytes.length);
    }

    static int intAt(byte[] data, int index) {
        return (int) INT.get(data, index);
    }

    /** Returns the bits from position {@code bit} on, of which at least the lowest 57 are valid. */
    static long bitsAt(byte[] data, long bit) {
        return Words.get(data, (int) (bit >>> 3)) >>> (bit & 7);
    }

    public int remaining() {
        return end - position + unread;
    }

    /** Whether some of the bytes have yet to come from the stream. */
    boolean isStreamed() {
        return unread > 0;
    }

    /** Buffers the next {@code length} bytes, or all that remain, in {@link #data}. Returns the number now buffered. */
    int lookAhead(int length) {
        if (unread > 0 && length > end - position) {
            refill(Math.min(length, remaining()));
        }
        return end - position;
    }

    /** Advances by {@code length} bytes, and returns their offset in {@link #data}. */
    int take(long length) {
        if (length < 0 || length > end - position) {
            refill(length);
        }
        int start = position;
        position += (int) length;
        return start;
    }

    /**
     * Copies out the next {@code length} bytes. Those of a streamed page bypass the buffer if they are not in it yet.
     */
    public void read(byte[] into, int at, int length) {
        int held = unread == 0 ? length : Math.min(length, end - position);
        int start = take(held);
        System.arraycopy(data, start, into, at, held);
        if (held < length) {
            readStream(into, at + held, length - held);
        }
    }

    /** Advances by {@code length} bytes, and returns a cursor over them that shares the array. */
    public PageBytes slice(int length) {
        int start = take(length);
        return new PageBytes(data, start, position);
    }

    public int readInt() {
        int start = take(Integer.BYTES);
        return intAt(data, start);
    }

    public int readByte() {
        int start = take(1);
        return data[start] & 0xff;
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

    private void refill(long length) {
        DamagedDataException.check(length >= 0 && length <= remaining(), ENDS_EARLY);
        HeapLimit.require("a part of a page that must be read at once takes", length);
        int held = end - position;
        int size = (int) Math.min(remaining(), Math.max(length, REFILL_BYTES));
        byte[] next = new byte[size + PADDING];
        System.arraycopy(data, position, next, 0, held);
        readStream(next, held, size - held);
        data = next;
        position = 0;
        end = size;
    }

    private void readStream(byte[] into, int at, int length) {
        try {
            DamagedDataException.check(
                    length <= unread && Objects.requireNonNull(stream).readNBytes(into, at, length) == length,
                    ENDS_EARLY);
        } catch (IOException e) {
            throw new DamagedDataException("a page cannot be decompressed", e);
        }
        unread -= length;
    }
}
