package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.memory.HeapLimit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Decoders of the PLAIN encoding, one for each physical type. */
public final class PlainDecoders {
    private static final long EPOCH_JULIAN_DAY = 2_440_588;
    private static final int INT96_BYTES = 12;

    private PlainDecoders() {}

    public static LongDecoder booleans(PageBytes values) {
        PageBytes page = values.slice(values.remaining());
        return new LongDecoder() {
            private final long endBit = 8L * page.remaining() + 8L * page.take(0);
            private long bit = 8L * page.take(0);

            @Override
            public void read(long[] out, int offset, int count) {
                DamagedDataException.check(count <= endBit - bit, "a page ends before its values do");
                long start = bit;
                for (int i = 0; i < count; i++) {
                    long place = start + i;
                    out[offset + i] = page.data[(int) (place >>> 3)] >> (place & 7) & 1;
                }
                bit += count;
            }
        };
    }

    public static LongDecoder ints(PageBytes page) {
        return (out, offset, count) -> {
            int start = page.take((long) count * Integer.BYTES);
            for (int i = 0; i < count; i++) {
                out[offset + i] = PageBytes.intAt(page.data, start + i * Integer.BYTES);
            }
        };
    }

    /** For INT64 and DOUBLE. */
    public static LongDecoder longs(PageBytes page) {
        return (out, offset, count) -> {
            int start = page.take((long) count * Long.BYTES);
            ByteBuffer.wrap(page.data, start, count * Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .get(out, offset, count);
        };
    }

    public static LongDecoder floats(PageBytes page) {
        return (out, offset, count) -> {
            int start = page.take((long) count * Float.BYTES);
            for (int i = 0; i < count; i++) {
                out[offset + i] = Double.doubleToRawLongBits(
                        Float.intBitsToFloat(PageBytes.intAt(page.data, start + i * Float.BYTES)));
            }
        };
    }

    /** Decodes INT96 timestamps straight to microseconds, since nanoseconds overflow outside the years 1677 to 2262. */
    public static LongDecoder int96(PageBytes page) {
        return (out, offset, count) -> {
            int at = page.take((long) count * INT96_BYTES);
            for (int i = 0; i < count; i++, at += INT96_BYTES) {
                long day = PageBytes.intAt(page.data, at + Long.BYTES) - EPOCH_JULIAN_DAY;
                out[offset + i] = day * Days.MICROS_PER_DAY + Words.get(page.data, at) / 1000;
            }
        };
    }

    public static BytesDecoder byteArrays(PageBytes page) {
        if (page.isStreamed()) {
            return new StreamedPlainDecoder(page);
        }
        return (out, count) -> {
            int start = page.take(0);
            int end = findEnds(page.data, start, start + page.remaining(), count, out.offsets, out.size);
            page.take((long) end - start);
            copyValues(
                    page.data,
                    start,
                    count,
                    out.offsets,
                    out.size,
                    out.reserve((long) end - start - (long) count * Integer.BYTES));
            out.size += count;
        };
    }

    /**
     * Fills in the offsets from the values' length prefixes. Returns the end position, or -1 if it is past the limit.
     */
    private static int findEnds(byte[] data, int start, int limit, int count, int[] offsets, int first) {
        int position = start;
        int offset = offsets[first];
        for (int i = first + 1; i <= first + count; i++) {
            int length = PageBytes.intAt(data, position);
            if (length < 0 || length > limit - position - Integer.BYTES) {
                return -1;
            }
            position += Integer.BYTES + length;
            offset += length;
            offsets[i] = offset;
        }
        return position;
    }

    private static void copyValues(byte[] data, int start, int count, int[] offsets, int first, byte[] into) {
        for (int i = first, position = start + Integer.BYTES; i < first + count; i++) {
            int length = offsets[i + 1] - offsets[i];
            System.arraycopy(data, position, into, offsets[i], length);
            position += length + Integer.BYTES;
        }
    }

    public static BytesDecoder fixed(PageBytes page, int width) {
        return (out, count) -> {
            DamagedDataException.check((long) count * width <= page.remaining(), PageBytes.ENDS_EARLY);
            int at = out.length();
            page.read(out.reserve((long) count * width), at, count * width);
            for (int i = 1; i <= count; i++) {
                out.offsets[out.size + i] = at + i * width;
            }
            out.size += count;
        };
    }

    /** Turns a BYTE_STREAM_SPLIT page into a plain one. */
    public static PageBytes joinStreams(PageBytes page, int width) {
        int length = page.remaining();
        DamagedDataException.check(width > 0 && length % width == 0, "a page's byte streams differ in length");
        int count = length / width;
        if (page.isStreamed()) {
            HeapLimit.require("a page of split byte streams takes", length);
        }
        byte[] plain = new byte[length + PageBytes.PADDING];
        for (int stream = 0; stream < width && count > 0; stream++) {
            int start = page.take(count);
            for (int i = 0; i < count; i++) {
                plain[i * width + stream] = page.data[start + i];
            }
        }
        return new PageBytes(plain, 0, length);
    }
}
