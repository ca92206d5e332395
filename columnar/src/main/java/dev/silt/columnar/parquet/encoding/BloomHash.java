package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** Hashes a value for a Parquet bloom filter, which is defined on the value's PLAIN encoding. */
public final class BloomHash {
    private BloomHash() {}

    /** Hashes one non-null row of a column whose Parquet physical type is {@code physical}. */
    public static long of(BloomFilter hasher, Type physical, Vector vector, int row) {
        if (vector instanceof BytesVector bytes) {
            return hasher.hash(
                    Binary.fromConstantByteArray(bytes.data(), bytes.start(row), bytes.end(row) - bytes.start(row)));
        }
        LongVector longs = (LongVector) vector;
        return switch (physical) {
            case INT32 -> hasher.hash((int) longs.getLong(row));
            case FLOAT -> hasher.hash((float) longs.getDouble(row));
            default -> hasher.hash(longs.getLong(row));
        };
    }
}
