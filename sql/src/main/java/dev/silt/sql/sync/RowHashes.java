package dev.silt.sql.sync;

import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.storage.Entropy;
import io.delta.kernel.types.LongType;
import java.util.Arrays;

/** Hashes whole rows to 64 bits, so that the removal of a row can be paired with the addition of the same row. */
final class RowHashes {
    /** Random, so that colliding rows cannot be constructed in advance. */
    private final long seed = Entropy.RANDOM.nextLong();

    /** The word that is hashed for a null. It is random too, so that a real value is very unlikely to equal it. */
    private final long nullValue = Entropy.RANDOM.nextLong();

    /** Hashes all columns but the last, which is the change type. */
    LongVector ofChanges(Batch changes) {
        long[] hashes = new long[changes.size()];
        Arrays.fill(hashes, seed);
        for (Vector column : changes.columns().subList(0, changes.columns().size() - 1)) {
            if (column instanceof LongVector longs && longs.validity() == null) {
                addLongs(hashes, longs);
            } else {
                addAny(hashes, column);
            }
        }
        return LongVector.of(LongType.LONG, hashes);
    }

    private static void addLongs(long[] hashes, LongVector column) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = mix(hashes[row], column.getLong(row));
        }
    }

    private void addAny(long[] hashes, Vector column) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = add(hashes[row], column, row);
        }
    }

    private long add(long before, Vector vector, int row) {
        long hash = before;
        if (vector.isNull(row)) {
            return mix(hash, nullValue);
        } else if (vector instanceof LongVector longs) {
            return mix(hash, longs.getLong(row));
        } else if (vector instanceof BytesVector bytes) {
            int end = bytes.end(row);
            hash = mix(hash, end - bytes.start(row));
            for (int at = bytes.start(row); at < end; at += Long.BYTES) {
                hash = mix(hash, Words.head(bytes.data(), at, Math.min(Long.BYTES, end - at)));
            }
        } else if (vector instanceof ListVector list) {
            int[] offsets = list.offsets();
            hash = mix(hash, offsets[row + 1] - offsets[row]);
            for (int element = offsets[row]; element < offsets[row + 1]; element++) {
                hash = add(hash, list.elements(), element);
            }
        } else {
            for (Vector field : ((StructVector) vector).fields()) {
                hash = add(hash, field, row);
            }
        }
        return hash;
    }

    /** SplitMix64's finalizer, after which each bit of the input affects every bit of the result. */
    private static long mix(long hash, long value) {
        long bits = hash ^ value;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
