package dev.silt.zorder;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.sort.RadixSort;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Maps a column's values to small ranks, by the quantiles of a sample. The curve is built on ranks, so it does not
 * depend on a column's type, its skew or a prefix that all its values share. Null has rank 0.
 */
final class Ranker {
    /** Keeps a rank within 16 bits. */
    static final int MAX_BOUNDS = (1 << 16) - 2;

    private static final int STRIDE = 512;

    /** A dictionary is ranked in place of the rows unless it is far larger than they are. */
    private static final int ENTRIES_PER_ROW = 16;

    /** The distinct values, rising, at each of which the rank goes up by one. */
    private final Vector bounds;

    /** The bounds as signed longs, or their first eight bytes; padded at the end to a power of two. */
    private final long[] keys;

    /** For each bound, the first one with the same key. */
    private final int[] firstOfKey;

    /** The ranks of the last dictionary, which the next batches are likely to share. */
    private volatile @Nullable Searched searched;

    private record Searched(BytesVector dictionary, int[] ranks) {}

    Ranker(Vector sample, int wantedBounds, Workers workers) {
        int[] order = RadixSort.order(List.of(sample), List.of(SortKey.ascending(ColumnPath.of())), workers);
        int nulls = sample.nullCount();
        int values = order.length - nulls;
        int steps = Math.min(values, wantedBounds);
        int[] rows = new int[steps];
        int count = 0;
        for (int step = 0; step < steps; step++) {
            int row = order[nulls + (int) ((long) step * values / steps)];
            if (count == 0 || Order.compare(sample, rows[count - 1], sample, row) != 0) {
                rows[count++] = row;
            }
        }
        bounds = Gather.rows(sample, rows, 0, count);
        keys = new long[Integer.highestOneBit(count) << 1 | (count == 0 ? 1 : 0)];
        keys(bounds, 0, count, keys);
        Arrays.fill(keys, count, keys.length, Long.MAX_VALUE);
        firstOfKey = new int[count];
        for (int i = 1; i < count; i++) {
            firstOfKey[i] = keys[i] == keys[i - 1] ? firstOfKey[i - 1] : i;
        }
    }

    int[] ranks(Vector column) {
        int[] ranks = column instanceof BytesVector bytes && bytes.dictionary() != null
                ? byDictionary(bytes, bytes.dictionary())
                : search(column);
        if (column.validity() != null) {
            for (int row = 0; row < ranks.length; row++) {
                ranks[row] = column.isNull(row) ? 0 : ranks[row];
            }
        }
        return ranks;
    }

    private int[] byDictionary(BytesVector column, BytesVector dictionary) {
        Searched known = searched;
        if (known == null || known.dictionary() != dictionary) {
            if (dictionary.size() > (long) ENTRIES_PER_ROW * column.size()) {
                return search(column);
            }
            known = new Searched(dictionary, search(dictionary));
            searched = known;
        }
        int[] ranks = new int[column.size()];
        Gather.ints(known.ranks(), Objects.requireNonNull(column.ids()), 0, ranks.length, ranks, 0);
        return ranks;
    }

    /** One more than the number of bounds at or below each value. */
    private int[] search(Vector column) {
        int[] ranks = new int[column.size()];
        long[] wanted = new long[STRIDE];
        for (int from = 0; from < ranks.length; from += STRIDE) {
            int count = Math.min(STRIDE, ranks.length - from);
            keys(column, from, count, wanted);
            // All rows take each step of the binary search together, so that their memory loads can overlap.
            for (int step = keys.length >>> 1; step > 0; step >>>= 1) {
                advance(wanted, count, step, ranks, from);
            }
            for (int i = 0; i < count; i++) {
                int below = Math.min(ranks[from + i], bounds.size());
                boolean tied = column instanceof BytesVector && below > 0 && keys[below - 1] == wanted[i];
                ranks[from + i] = 1 + (tied ? breakTie(column, from + i, firstOfKey[below - 1], below) : below);
            }
        }
        return ranks;
    }

    private void advance(long[] wanted, int count, int step, int[] found, int from) {
        long[] sorted = keys;
        for (int i = 0; i < count; i++) {
            long key = sorted[found[from + i] + step - 1];
            long value = wanted[i];
            long difference = value - key;
            // All ones if value < key, with no branch and despite overflow.
            long less = (difference ^ ((value ^ key) & (difference ^ value))) >> 63;
            found[from + i] += step & ~(int) less;
        }
    }

    private int breakTie(Vector column, int row, int first, int end) {
        int low = first;
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Order.compare(bounds, middle, column, row) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static void keys(Vector column, int from, int count, long[] into) {
        if (column instanceof BytesVector bytes) {
            for (int i = 0; i < count; i++) {
                int start = bytes.start(from + i);
                into[i] = Words.prefix(column.kind(), bytes.data(), start, bytes.end(from + i));
            }
            return;
        }
        System.arraycopy(((LongVector) column).values(), from, into, 0, count);
        if (column.kind().isFloating()) {
            for (int i = 0; i < count; i++) {
                into[i] = Order.floatingKey(into[i]);
            }
        }
    }
}
