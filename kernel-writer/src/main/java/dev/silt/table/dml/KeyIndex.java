package dev.silt.table.dml;

import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hash index of rows by their join keys, with SQL's equality. With no keys, all rows are equal. Thread-safe. */
final class KeyIndex {
    static final int MOST_PAIRS = 1 << 14;

    private final List<Vector> keys;
    private final long[] hashes;

    /**
     * The hash chains: the first row of each bucket, and the next row after each row. Both hold row + 1, and 0 ends a
     * chain.
     */
    private final int[] heads;

    private final int[] next;
    private final int shift;

    private volatile @Nullable Boolean repeats;

    /** {@code matchable} has a bit for each row that can have a match, or is null if all can. */
    KeyIndex(List<Vector> keys, int rows, long @Nullable [] matchable) {
        this.keys = keys;
        hashes = hashes(keys, rows);
        // Most probes miss. A small index gets a sparse table, so that most misses find an empty bucket.
        heads = new int[Integer.highestOneBit(Math.max(1, rows)) * (rows < 1 << 17 ? 8 : 2)];
        shift = Long.numberOfLeadingZeros(heads.length - 1L);
        next = new int[rows];
        for (int row = rows - 1; row >= 0; row--) {
            if (matchable == null || Bits.get(matchable, row)) {
                int bucket = (int) (hashes[row] >>> shift);
                next[row] = heads[bucket];
                heads[bucket] = row + 1;
            }
        }
    }

    /** Whether two values of one type are equal, or both null. */
    static boolean equal(Vector left, int leftRow, Vector right, int rightRow) {
        boolean isNull = left.isNull(leftRow);
        return isNull == right.isNull(rightRow) && (isNull || Order.compare(left, leftRow, right, rightRow) == 0);
    }

    /** Passes each probing row, in ascending order, to {@code out} with each indexed row that has equal keys. */
    void probe(List<Vector> probes, int rows, BiConsumer<int[], int[]> out) {
        long[] wanted = hashes(probes, rows);
        // First find the rows whose bucket is not empty, in a loop without branches so that its cache misses overlap.
        int[] candidates = new int[rows];
        int count = 0;
        for (int row = 0; row < rows; row++) {
            candidates[count] = row;
            count += -heads[(int) (wanted[row] >>> shift)] >>> 31;
        }
        int[] left = new int[Math.min(MOST_PAIRS, Math.max(count, 1024))];
        int[] right = new int[left.length];
        int pairs = 0;
        for (int i = 0; i < count; i++) {
            int row = candidates[i];
            for (int other = heads[(int) (wanted[row] >>> shift)] - 1; other >= 0; other = next[other] - 1) {
                if (hashes[other] == wanted[row] && equal(probes, row, keys, other)) {
                    left[pairs] = row;
                    right[pairs++] = other;
                    if (pairs == left.length) {
                        out.accept(left.clone(), right.clone());
                        pairs = 0;
                    }
                }
            }
        }
        if (pairs > 0) {
            out.accept(Arrays.copyOf(left, pairs), Arrays.copyOf(right, pairs));
        }
    }

    /** Whether some key is likely to have many rows. A key with few may go unnoticed. */
    boolean hasRepeats() {
        Boolean known = repeats;
        if (known == null) {
            known = IntStream.range(0, next.length)
                    .anyMatch(row -> next[row] > 0 && hashes[next[row] - 1] == hashes[row]);
            repeats = known;
        }
        return known;
    }

    /** For each probing row, the first indexed row that it equals, or -1. */
    int[] firstEqual(List<Vector> probes, int rows) {
        long[] wanted = hashes(probes, rows);
        int[] firsts = new int[rows];
        Arrays.setAll(firsts, row -> find(heads[(int) (wanted[row] >>> shift)] - 1, wanted[row], probes, row));
        return firsts;
    }

    /** The next indexed row with the same keys as this one, or -1. */
    int nextEqual(int row) {
        return find(next[row] - 1, hashes[row], keys, row);
    }

    private int find(int first, long hash, List<Vector> probes, int row) {
        int other = first;
        while (other >= 0 && !(hashes[other] == hash && equal(probes, row, keys, other))) {
            other = next[other] - 1;
        }
        return other;
    }

    static boolean equal(List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
        for (int i = 0; i < left.size(); i++) {
            if (!equal(left.get(i), leftRow, right.get(i), rightRow)) {
                return false;
            }
        }
        return true;
    }

    private static long[] hashes(List<Vector> keys, int rows) {
        long[] hashes = new long[rows];
        for (Vector key : keys) {
            long[] values = digests(key);
            long[] valid = key.validity();
            for (int row = 0; row < rows; row++) {
                hashes[row] =
                        Dictionary.mix(hashes[row] + (valid == null || Bits.get(valid, row) ? values[row] : 0) + 1);
            }
        }
        return hashes;
    }

    /** A long for each row, the same for equal values. */
    private static long[] digests(Vector key) {
        if (key instanceof LongVector longs && !key.kind().isFloating()) {
            return longs.values();
        }
        long[] digests = new long[key.size()];
        if (key instanceof BytesVector bytes) {
            for (int row = 0; row < digests.length; row++) {
                int end = bytes.end(row);
                long digest = (long) end - bytes.start(row);
                for (int at = bytes.start(row); at < end; at += Long.BYTES) {
                    digest = Dictionary.mix(digest) ^ Words.head(bytes.data(), at, Math.min(Long.BYTES, end - at));
                }
                digests[row] = digest;
            }
        } else {
            long[] bits = ((LongVector) key).values();
            Arrays.setAll(digests, row -> Order.floatingKey(bits[row]));
        }
        return digests;
    }
}
