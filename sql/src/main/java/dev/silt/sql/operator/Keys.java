package dev.silt.sql.operator;

import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.List;

/** Converts key values to forms that can be grouped, ordered and hash-partitioned. */
public final class Keys {
    private static final long NAN_BITS = Double.doubleToLongBits(Double.NaN);

    private byte[] data = new byte[256];
    private int size;

    private Keys() {}

    /** The type that {@link #flat} gives. */
    public static DataType flatType(DataType type) {
        return Kind.of(type).isNested() ? BinaryType.BINARY : type;
    }

    /**
     * Encodes a nested vector as binary values with the same order and equality. Other vectors are returned as they
     * are.
     */
    public static Vector flat(Vector vector) {
        return vector.kind().isNested() ? bytes(vector) : vector;
    }

    /** Normalizes NaNs and negative zero, so that equal floating-point values have equal bits. */
    static Vector normalized(Vector vector) {
        if (!vector.kind().isFloating()) {
            return vector;
        }
        long[] bits = Arrays.copyOf(((LongVector) vector).values(), vector.size());
        for (int i = 0; i < bits.length; i++) {
            long key = Order.floatingKey(bits[i]);
            bits[i] = key == Order.NAN_KEY ? NAN_BITS : Order.floatingBits(key);
        }
        return new LongVector(vector.type(), bits.length, bits, vector.validity());
    }

    /** Encodes each value as bytes whose unsigned order is that of the values. */
    static BytesVector bytes(Vector vector) {
        if (vector.kind() == Kind.STRING || vector.kind() == Kind.BINARY) {
            return (BytesVector) vector;
        }
        Keys out = new Keys();
        int[] offsets = new int[vector.size() + 1];
        for (int row = 0; row < vector.size(); row++) {
            out.write(vector, row);
            offsets[row + 1] = out.size;
        }
        return new BytesVector(BinaryType.BINARY, vector.size(), offsets, out.data, vector.validity());
    }

    /** Returns each row's hash partition, a number of {@code bits} bits. Another seed spreads the rows differently. */
    static int[] partitions(List<Vector> keys, int seed, int bits) {
        long[] hashes = new long[keys.get(0).size()];
        Arrays.fill(hashes, seed);
        for (Vector key : keys) {
            Vector column = flat(key);
            for (int row = 0; row < hashes.length; row++) {
                long hash = hashes[row] + 1;
                if (!column.isNull(row)) {
                    hash = column instanceof LongVector longs
                            ? Dictionary.mix(hash) ^ longs.getLong(row)
                            : hash(hash, (BytesVector) column, row);
                }
                hashes[row] = Dictionary.mix(hash);
            }
        }
        int[] partitions = new int[hashes.length];
        Arrays.setAll(partitions, row -> (int) (hashes[row] >>> -bits));
        return partitions;
    }

    private static long hash(long seed, BytesVector column, int row) {
        int end = column.end(row);
        long hash = seed + end - column.start(row);
        for (int at = column.start(row); at < end; at += Long.BYTES) {
            hash = Dictionary.mix(hash) ^ Words.head(column.data(), at, Math.min(Long.BYTES, end - at));
        }
        return hash;
    }

    // The encoding is prefix-free, so that concatenating fields and elements keeps their order.
    private void write(Vector vector, int row) {
        put(vector.isNull(row) ? 0 : 1);
        if (vector.isNull(row)) {
            return;
        }
        if (vector instanceof LongVector longs) {
            long key = vector.kind().isFloating() ? Order.floatingKey(longs.getLong(row)) : longs.getLong(row);
            makeRoom();
            Words.set(data, size, Long.reverseBytes(key ^ Long.MIN_VALUE));
            size += Long.BYTES;
        } else if (vector instanceof BytesVector bytes) {
            int sign = vector.kind() == Kind.WIDE_DECIMAL ? 0x80 : 0;
            for (int at = bytes.start(row); at < bytes.end(row); at++, sign = 0) {
                int value = (bytes.data()[at] & 0xff) ^ sign;
                put(value);
                if (value == 0) {
                    put(1);
                }
            }
            put(0);
            put(0);
        } else if (vector instanceof ListVector list) {
            for (int element = list.offsets()[row]; element < list.offsets()[row + 1]; element++) {
                put(1);
                write(list.elements(), element);
            }
            put(0);
        } else {
            for (Vector field : ((StructVector) vector).fields()) {
                write(field, row);
            }
        }
    }

    private void put(int value) {
        makeRoom();
        data[size++] = (byte) value;
    }

    private void makeRoom() {
        if (size + Long.BYTES > data.length) {
            data = Arrays.copyOf(data, Math.multiplyExact(2, data.length));
        }
    }
}
