package dev.silt.columnar.sort;

import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * A stable sort of row numbers by key columns, most significant digit first.
 *
 * <p>Each pass spreads a range over buckets by the top bits in which its digits differ, so skew and shared prefixes cost
 * little. Only rows that tie on a digit have their next one read.
 */
public final class RadixSort {
    private static final int INSERTION_ROWS = 24;
    private static final int MAX_BUCKET_BITS = 11;
    private static final int TASK_ROWS = 1 << 16;

    /** Strings that still tie after this many digits are compared whole, which bounds the recursion. */
    private static final int MAX_DEPTH = 24;

    private final List<KeyColumn> columns = new ArrayList<>();
    private final List<SortKey> keys;
    private final Workers workers;
    private final int[] order;
    private final int[] spareOrder;
    private final long[] digits;
    private final long[] spareDigits;

    private RadixSort(List<Vector> vectors, List<SortKey> keys, Workers workers) {
        for (Vector vector : vectors) {
            columns.add(KeyColumn.of(vector, workers));
        }
        this.keys = keys;
        this.workers = workers;
        int rows = vectors.get(0).size();
        order = new int[rows];
        spareOrder = new int[rows];
        digits = new long[rows];
        spareDigits = new long[rows];
        for (int row = 0; row < rows; row++) {
            order[row] = row;
        }
    }

    /** The row numbers in order of one or more vectors, none nested. Each vector takes its direction from its key. */
    public static int[] order(List<Vector> vectors, List<SortKey> keys, Workers workers) {
        RadixSort sort = new RadixSort(vectors, keys, workers);
        sort.byKey(0, sort.order.length, 0);
        return sort.order;
    }

    private void byKey(int from, int to, int key) {
        if (to - from < 2 || key == columns.size()) {
            return;
        }
        long[] validity = columns.get(key).vector().validity();
        if (validity == null) {
            byDigit(from, to, key, 0);
            return;
        }
        boolean nullsFirst = keys.get(key).nullsFirst();
        int split = moveToFront(from, to, validity, !nullsFirst);
        byDigit(nullsFirst ? split : from, nullsFirst ? to : split, key, 0);
        byKey(nullsFirst ? from : split, nullsFirst ? split : to, key + 1);
    }

    /** Moves the valid rows, or the null ones, to the front, and returns where the others start. */
    private int moveToFront(int from, int to, long[] validity, boolean valid) {
        int front = from;
        int back = from;
        for (int i = from; i < to; i++) {
            int row = order[i];
            int stays = Bits.get(validity, row) == valid ? 1 : 0;
            order[front] = row;
            spareOrder[back] = row;
            front += stays;
            back += 1 - stays;
        }
        System.arraycopy(spareOrder, from, order, front, back - from);
        return front;
    }

    private void byDigit(int from, int to, int key, int depth) {
        if (to - from < 2) {
            return;
        }
        if (depth == MAX_DEPTH) {
            byComparison(from, to, key);
            return;
        }
        columns.get(key).digits(order, from, to, depth, digits);
        if (keys.get(key).descending()) {
            for (int i = from; i < to; i++) {
                digits[i] = ~digits[i];
            }
        }
        byBits(from, to, key, depth);
    }

    /** Sorts a range whose digits are loaded. */
    private void byBits(int from, int to, int key, int depth) {
        if (to - from <= INSERTION_ROWS) {
            byInsertion(from, to);
            breakTies(from, to, key, depth);
            return;
        }
        int sorted = from + 1;
        while (sorted < to && digits[sorted - 1] <= digits[sorted]) {
            sorted++;
        }
        if (sorted == to) {
            breakTies(from, to, key, depth);
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, digits[i]);
            max = Math.max(max, digits[i]);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        int most = Math.min(MAX_BUCKET_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from) - 1);
        // Where two passes will do, even ones keep both within the cache.
        int shift = bits <= most ? 0 : Math.max(bits - most, bits / 2);
        int[] starts = scatter(from, to, min, shift, (int) ((max - min) >>> shift) + 1);
        if (shift > 0 || hasTieBreaker(key)) {
            eachBucket(starts, key, depth);
        }
    }

    /** Returns where each bucket starts, and where the last ends. */
    private int[] scatter(int from, int to, long min, int shift, int buckets) {
        int[] next = new int[buckets + 1];
        for (int i = from; i < to; i++) {
            next[(int) ((digits[i] - min) >>> shift) + 1]++;
        }
        next[0] = from;
        for (int bucket = 0; bucket < buckets; bucket++) {
            next[bucket + 1] += next[bucket];
        }
        int[] starts = next.clone();
        for (int i = from; i < to; i++) {
            long digit = digits[i];
            int target = next[(int) ((digit - min) >>> shift)]++;
            spareDigits[target] = digit;
            spareOrder[target] = order[i];
        }
        System.arraycopy(spareDigits, from, digits, from, to - from);
        System.arraycopy(spareOrder, from, order, from, to - from);
        return starts;
    }

    private void eachBucket(int[] starts, int key, int depth) {
        int buckets = starts.length - 1;
        if (starts[buckets] - starts[0] < 2 * TASK_ROWS) {
            buckets(starts, 0, buckets, key, depth);
            return;
        }
        List<Integer> cuts = new ArrayList<>(List.of(0));
        for (int bucket = 1; bucket <= buckets; bucket++) {
            if (bucket == buckets || starts[bucket] - starts[cuts.get(cuts.size() - 1)] >= TASK_ROWS) {
                cuts.add(bucket);
            }
        }
        workers.forEach(cuts.size() - 1, task -> buckets(starts, cuts.get(task), cuts.get(task + 1), key, depth));
    }

    private void buckets(int[] starts, int first, int end, int key, int depth) {
        for (int bucket = first; bucket < end; bucket++) {
            if (starts[bucket + 1] - starts[bucket] > 1) {
                byBits(starts[bucket], starts[bucket + 1], key, depth);
            }
        }
    }

    private void byInsertion(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long digit = digits[i];
            int row = order[i];
            int at = i;
            for (; at > from && digits[at - 1] > digit; at--) {
                digits[at] = digits[at - 1];
                order[at] = order[at - 1];
            }
            digits[at] = digit;
            order[at] = row;
        }
    }

    private boolean hasTieBreaker(int key) {
        return key + 1 < columns.size() || columns.get(key) instanceof KeyColumn.Strings;
    }

    /** Sorts each run of equal digits by what comes after the digit. */
    private void breakTies(int from, int to, int key, int depth) {
        if (!hasTieBreaker(key)) {
            return;
        }
        for (int start = from, end; start < to; start = end) {
            long digit = digits[start];
            end = start + 1;
            while (end < to && digits[end] == digit) {
                end++;
            }
            if (columns.get(key).continues(keys.get(key).descending() ? ~digit : digit)) {
                byDigit(start, end, key, depth + 1);
            } else {
                byKey(start, end, key + 1);
            }
        }
    }

    private void byComparison(int from, int to, int key) {
        List<Vector> vectors = columns.subList(key, columns.size()).stream()
                .map(KeyColumn::vector)
                .toList();
        List<SortKey> rest = keys.subList(key, keys.size());
        Iterator<Integer> sorted = Arrays.stream(order, from, to)
                .boxed()
                .sorted((left, right) -> compare(rest, vectors, left, vectors, right))
                .toList()
                .iterator();
        for (int i = from; i < to; i++) {
            order[i] = sorted.next();
        }
    }

    /** Compares two rows, each given by its key vectors. */
    static int compare(List<SortKey> keys, List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
        for (int i = 0; i < keys.size(); i++) {
            int result = keys.get(i).compare(left.get(i), leftRow, right.get(i), rightRow);
            if (result != 0) {
                return result;
            }
        }
        return 0;
    }
}
