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
 * A place in a page's bytes. The array goes on for {@link #PADDING} bytes, so that decoders may load whole words.
 *
 * <p>A page that is too large to hold is streamed: {@link #take} then replaces {@link #data} whenever it runs out, so a
 * decoder must read that field after the call. An array that was replaced keeps its contents.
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

    /** A page of {@code size} bytes that starts with {@code first} and goes on in a stream, which the caller closes. */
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

    /** At least 57 bits, starting at a bit position. */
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

    /** Brings the next {@code length} bytes, or all that are left, into {@link #data}. Returns how many are there. */
    int lookAhead(int length) {
        if (unread > 0 && length > end - position) {
            refill(Math.min(length, remaining()));
        }
        return end - position;
    }

    /** Moves past {@code length} bytes, and returns where they start. */
    int take(long length) {
        if (length < 0 || length > end - position) {
            refill(length);
        }
        int start = position;
        position += (int) length;
        return start;
    }

    /** Moves past {@code length} bytes, and copies them. Those of a streamed page go straight to their place. */
    public void read(byte[] into, int at, int length) {
        int held = unread == 0 ? length : Math.min(length, end - position);
        int start = take(held);
        System.arraycopy(data, start, into, at, held);
        if (held < length) {
            readStream(into, at + held, length - held);
        }
    }

    /** Moves past {@code length} bytes, and returns them. */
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
