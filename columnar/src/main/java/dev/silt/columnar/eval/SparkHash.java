package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.IntegerType;
import java.math.BigInteger;
import java.util.Arrays;

/** Spark's {@code hash}, by which tables are put into buckets: 32-bit Murmur3, each value seeding the next. */
final class SparkHash {
    private static final int SEED = 42;

    private SparkHash() {}

    static Node bind(Arguments call) {
        for (int i = 0; i < call.count(1, Integer.MAX_VALUE).size(); i++) {
            if (call.get(i).kind.isNested()) {
                throw call.refuse(i, "values that are not nested");
            }
        }
        return Apply.lenient(IntegerType.INTEGER, call.nodes(), inputs -> {
            long[] hashes = new long[inputs[0].size()];
            Arrays.fill(hashes, SEED);
            for (Vector input : inputs) {
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = input.isNull(row) ? hashes[row] : hash(input, row, (int) hashes[row]);
                }
            }
            return LongVector.of(IntegerType.INTEGER, hashes);
        });
    }

    private static int hash(Vector vector, int row, int seed) {
        if (vector instanceof BytesVector bytes) {
            if (vector.kind() != Kind.WIDE_DECIMAL) {
                return ofBytes(bytes.data(), bytes.start(row), bytes.end(row), seed);
            }
            byte[] shortest = new BigInteger(bytes.data(), bytes.start(row), Values.WIDE_DECIMAL_BYTES).toByteArray();
            return ofBytes(shortest, 0, shortest.length, seed);
        }
        LongVector longs = (LongVector) vector;
        // Adding zero turns -0.0 into 0.0.
        return switch (vector.kind()) {
            case FLOAT -> ofInt(Float.floatToIntBits((float) longs.getDouble(row) + 0f), seed);
            case DOUBLE -> ofLong(Double.doubleToLongBits(longs.getDouble(row) + 0d), seed);
            case LONG, TIMESTAMP, TIMESTAMP_NTZ, DECIMAL -> ofLong(longs.getLong(row), seed);
            default -> ofInt((int) longs.getLong(row), seed);
        };
    }

    private static int ofInt(int value, int seed) {
        return finish(mix(seed, value), Integer.BYTES);
    }

    private static int ofLong(long value, int seed) {
        return finish(mix(mix(seed, (int) value), (int) (value >>> 32)), Long.BYTES);
    }

    private static int ofBytes(byte[] data, int start, int end, int seed) {
        int hash = seed;
        int at = start;
        for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
            hash = mix(hash, (int) Words.head(data, at, Integer.BYTES));
        }
        // Unlike standard Murmur3, Spark mixes in each of the last bytes as a whole word.
        for (; at < end; at++) {
            hash = mix(hash, data[at]);
        }
        return finish(hash, end - start);
    }

    private static int mix(int hash, int word) {
        return Integer.rotateLeft(hash ^ (Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5 + 0xe6546b64;
    }

    private static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
