package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.math.BigInteger;
import java.util.Arrays;

/** Spark's {@code hash} and {@code xxhash64}. The hash of each argument is the seed for the next. */
final class SparkHash {
    private static final int SEED = 42;

    private final Algorithm algorithm;

    /** A hash function, for the three forms in which Spark gives it values. */
    interface Algorithm {
        long ofInt(int value, long seed);

        long ofLong(long value, long seed);

        long ofBytes(byte[] data, int start, int end, long seed);
    }

    private SparkHash(Algorithm algorithm) {
        this.algorithm = algorithm;
    }

    static Node bind(Arguments call, DataType type, Algorithm algorithm) {
        for (int i = 0; i < call.count(1, Integer.MAX_VALUE).size(); i++) {
            if (!Order.exists(call.get(i).type)) {
                throw call.refuse(i, "values without maps and variants");
            }
        }
        SparkHash hasher = new SparkHash(algorithm);
        return Apply.lenient(type, call.nodes(), inputs -> {
            long[] hashes = new long[inputs[0].size()];
            Arrays.fill(hashes, SEED);
            for (Vector input : inputs) {
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = hasher.hash(input, row, hashes[row]);
                }
            }
            return LongVector.of(type, hashes);
        });
    }

    private long hash(Vector vector, int row, long seed) {
        if (vector.isNull(row)) {
            return seed;
        }
        if (vector instanceof LongVector longs) {
            // Adding zero turns -0.0 into 0.0.
            return switch (vector.kind()) {
                case FLOAT -> algorithm.ofInt(Float.floatToIntBits((float) longs.getDouble(row) + 0f), seed);
                case DOUBLE -> algorithm.ofLong(Double.doubleToLongBits(longs.getDouble(row) + 0d), seed);
                case LONG, TIMESTAMP, TIMESTAMP_NTZ, DECIMAL -> algorithm.ofLong(longs.getLong(row), seed);
                default -> algorithm.ofInt((int) longs.getLong(row), seed);
            };
        }
        if (vector instanceof BytesVector bytes) {
            if (vector.kind() != Kind.WIDE_DECIMAL) {
                return algorithm.ofBytes(bytes.data(), bytes.start(row), bytes.end(row), seed);
            }
            byte[] shortest = new BigInteger(bytes.data(), bytes.start(row), Values.WIDE_DECIMAL_BYTES).toByteArray();
            return algorithm.ofBytes(shortest, 0, shortest.length, seed);
        }
        long hash = seed;
        if (vector instanceof ListVector list) {
            for (int element = list.offsets()[row]; element < list.offsets()[row + 1]; element++) {
                hash = hash(list.elements(), element, hash);
            }
        } else {
            for (Vector field : ((StructVector) vector).fields()) {
                hash = hash(field, row, hash);
            }
        }
        return hash;
    }
}
