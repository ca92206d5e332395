package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.vector.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Converts unscaled decimals of any stored width to the form that vectors hold: a long, or 16 bytes. */
public final class DecimalDecoders {
    private static final int WIDE = Values.WIDE_DECIMAL_BYTES;

    private DecimalDecoders() {}

    /** Decodes big-endian byte strings as longs. */
    public static LongDecoder narrow(BytesDecoder stored) {
        return (out, offset, count) -> {
            DecodedBytes values = read(stored, count);
            for (int i = 0; i < count; i++) {
                int end = values.offsets[i + 1];
                int start = significantStart(values, i, Long.BYTES);
                long value = values.data[start];
                for (int at = start + 1; at < end; at++) {
                    value = value << 8 | (values.data[at] & 0xff);
                }
                out[offset + i] = value;
            }
        };
    }

    /** Decodes big-endian byte strings, and sign-extends them to 16 bytes. */
    public static BytesDecoder wide(BytesDecoder stored) {
        return (out, count) -> {
            DecodedBytes values = read(stored, count);
            byte[] data = out.reserve((long) count * WIDE);
            for (int i = 0, at = out.length(); i < count; i++, at += WIDE) {
                int start = significantStart(values, i, WIDE);
                int length = values.offsets[i + 1] - start;
                Arrays.fill(data, at, at + WIDE - length, (byte) (values.data[start] >> 7));
                System.arraycopy(values.data, start, data, at + WIDE - length, length);
                out.offsets[++out.size] = at + WIDE;
            }
        };
    }

    /** Decodes unsigned 64-bit integers as 16-byte decimals. */
    public static BytesDecoder unsigned(LongDecoder stored) {
        return (out, count) -> {
            long[] values = new long[count];
            stored.read(values, 0, count);
            ByteBuffer wide = ByteBuffer.allocate(WIDE);
            for (long value : values) {
                out.append(wide.putLong(Long.BYTES, value).array(), 0, WIDE);
            }
        };
    }

    private static DecodedBytes read(BytesDecoder stored, int count) {
        DecodedBytes values = new DecodedBytes(count, count * Long.BYTES);
        stored.read(values, count);
        return values;
    }

    /** Returns the offset of a value's last {@code width} bytes, and checks that earlier ones only extend the sign. */
    private static int significantStart(DecodedBytes values, int index, int width) {
        int start = values.offsets[index];
        int end = values.offsets[index + 1];
        DamagedDataException.check(start < end, "a decimal has no bytes");
        for (; end - start > width; start++) {
            DamagedDataException.check(
                    values.data[start] == values.data[start + 1] >> 7, "a decimal has more digits than its type");
        }
        return start;
    }
}
