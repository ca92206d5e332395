package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import java.nio.ByteBuffer;
import org.apache.parquet.format.Type;

/** PLAIN: values one after another, in their physical type. */
public final class PlainEncoder {
    private PlainEncoder() {}

    /** Encodes the first {@code count} values, held as in a {@code LongVector}. */
    public static void encode(Type type, long[] values, int count, ByteSink out) {
        switch (type) {
            case BOOLEAN -> {
                for (int start = 0; start < count; start += Byte.SIZE) {
                    long bits = 0;
                    for (int i = start; i < Math.min(count, start + Byte.SIZE); i++) {
                        bits |= values[i] << (i - start);
                    }
                    out.write((int) bits);
                }
            }
            case INT32 -> {
                ByteBuffer buffer = out.append(count * Integer.BYTES);
                for (int i = 0; i < count; i++) {
                    buffer.putInt((int) values[i]);
                }
            }
            case FLOAT -> {
                ByteBuffer buffer = out.append(count * Float.BYTES);
                for (int i = 0; i < count; i++) {
                    buffer.putFloat((float) Double.longBitsToDouble(values[i]));
                }
            }
            default -> out.append(count * Long.BYTES).asLongBuffer().put(values, 0, count);
        }
    }

    /** Encodes {@code count} values that lie end to end in {@code data}, as BYTE_ARRAY or FIXED_LEN_BYTE_ARRAY. */
    public static void encode(Type type, byte[] data, long[] lengths, int count, ByteSink out) {
        int start = 0;
        for (int i = 0; i < count; i++) {
            int length = (int) lengths[i];
            if (type == Type.BYTE_ARRAY) {
                out.writeFixed(length, Integer.BYTES);
            }
            out.write(data, start, length);
            start += length;
        }
    }
}
