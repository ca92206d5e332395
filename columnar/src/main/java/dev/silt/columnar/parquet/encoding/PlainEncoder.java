package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Words;
import org.apache.parquet.format.Type;

/** Encodes PLAIN: values one after another, in their physical type. */
public final class PlainEncoder {
    private PlainEncoder() {}

    /** Encodes the first {@code count} values, held as in a {@code LongVector}. */
    public static void encode(Type type, long[] values, int count, ByteSink out) {
        switch (type) {
            case BOOLEAN -> booleans(values, count, out);
            case INT32 -> ints(values, count, out);
            case FLOAT -> floats(values, count, out);
            default -> out.append(count * Long.BYTES).asLongBuffer().put(values, 0, count);
        }
    }

    /** Encodes {@code count} values that lie end to end in {@code data}, as BYTE_ARRAY or FIXED_LEN_BYTE_ARRAY. */
    public static void encode(Type type, byte[] data, long[] lengths, int count, ByteSink out) {
        int bytes = (int) DeltaDecoder.total(lengths, 0, count);
        if (type == Type.BYTE_ARRAY) {
            int size = Math.addExact(bytes, count * Integer.BYTES);
            byteArrays(data, lengths, count, out.reserve(size), out.size());
            out.resize(out.size() + size);
        } else {
            out.write(data, 0, bytes);
        }
    }

    // Each 4-byte length is stored as an 8-byte word. The value or the next length then overwrites the upper half.
    private static void byteArrays(byte[] data, long[] lengths, int count, byte[] into, int at) {
        for (int i = 0, start = 0, target = at; i < count; i++) {
            int length = (int) lengths[i];
            Words.set(into, target, length);
            System.arraycopy(data, start, into, target + Integer.BYTES, length);
            start += length;
            target += Integer.BYTES + length;
        }
    }

    private static void booleans(long[] values, int count, ByteSink out) {
        for (int start = 0; start < count; start += Long.SIZE) {
            int size = Math.min(Long.SIZE, count - start);
            long bits = 0;
            for (int i = 0; i < size; i++) {
                bits |= values[start + i] << i;
            }
            out.writeFixed(bits, (size + 7) / Byte.SIZE);
        }
    }

    private static void ints(long[] values, int count, ByteSink out) {
        for (int i = 0; i < count; i++) {
            out.writeFixed(values[i], Integer.BYTES);
        }
    }

    private static void floats(long[] values, int count, ByteSink out) {
        for (int i = 0; i < count; i++) {
            out.writeFixed(Float.floatToRawIntBits((float) Double.longBitsToDouble(values[i])), Integer.BYTES);
        }
    }
}
