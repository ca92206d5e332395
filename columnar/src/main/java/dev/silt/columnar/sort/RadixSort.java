package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A stable sort of row numbers by key columns, most significant digit first.
 *
 * <p>All rows are sorted by a first digit, which holds as many keys as fit. Only rows that tie on a digit have their next
 * one read.
 */
public final class RadixSort {
    /** A range of at least twice this many rows is divided among threads. */
    private static final int TASK_ROWS = 1 << 16;

    /** Strings that still tie after this many digits are compared whole, which bounds the recursion. */
    private static final int MAX_DEPTH = 24;

    private static final int CHECKED_ROWS = 1024;

    private final List<KeyColumn> columns;
    private final List<SortKey> keys;
    private final Workers workers;
    private final int[] order;
    private final long[] digits;

    private RadixSort(List<KeyColumn> columns, List<SortKey> keys, int[] order, Workers workers) {
        this.columns = columns;
        this.keys = keys;
        this.workers = workers;
        this.order = order;
        digits = new long[order.length];
    }

    /** The row numbers in order of one or more vectors, none nested. Each vector takes its direction from its key. */
    public static int[] order(List<Vector> vectors, List<SortKey> keys, Workers workers) {
        List<KeyColumn> columns = new ArrayList<>();
        for (Vector vector : vectors) {
            columns.add(KeyColumn.of(vector));
        }
        return order(vectors.get(0).size(), columns, keys, workers);
    }

    static int[] order(int rows, List<KeyColumn> columns, List<SortKey> keys, Workers workers) {
        int[] order = new int[rows];
        Gather.sequence(0, rows, order);
        // The sort is stable, so trailing keys by which the input is already ordered, such as a time, can be dropped.
        int needed = keys.size();
        while (needed > 0 && isInOrder(rows, columns.get(needed - 1), keys.get(needed - 1))) {
            needed--;
        }
        if (needed > 0 && rows > 1) {
            new RadixSort(columns.subList(0, needed), keys, order, workers).run();
        }
        return order;
    }

    /** Returns whether a numeric key without nulls is already ascending. It stops at the first block that is not. */
    private static boolean isInOrder(int rows, KeyColumn column, SortKey key) {
        if (column instanceof KeyColumn.Strings || column.validity() != null || key.descending()) {
            return false;
        }
        int[] block = new int[Math.min(rows, CHECKED_ROWS)];
        long[] values = new long[block.length];
        // Each block starts with the last row of the one before.
        for (int from = 0; from < rows - 1; from += CHECKED_ROWS - 1) {
            int count = Math.min(CHECKED_ROWS, rows - from);
            Gather.sequence(from, count, block);
            column.digits(block, 0, count, 0, values);
            if (!DigitSort.isAscending(values, 0, count)) {
                return false;
            }
        }
        return true;
    }

    private void run() {
        DigitSort sorter = new DigitSort(digits, order);
        PackedKeys packed = new PackedKeys(order.length, columns, keys);
        if (packed.count() == 0) {
            byKey(sorter, 0, order.length, 0);
        } else {
            packed.digits(digits);
            byLoadedDigit(sorter, 0, order.length, packed.count() - 1, 0);
        }
    }

    private void byKey(DigitSort sorter, int from, int to, int key) {
        if (to - from < 2 || key == columns.size()) {
            return;
        }
        long[] validity = columns.get(key).validity();
        if (validity == null) {
            byDigit(sorter, from, to, key, 0);
            return;
        }
        boolean nullsFirst = keys.get(key).nullsFirst();
        int split = moveToFront(from, to, validity, !nullsFirst);
        byDigit(sorter, nullsFirst ? split : from, nullsFirst ? to : split, key, 0);
        byKey(sorter, nullsFirst ? from : split, nullsFirst ? split : to, key + 1);
    }

    /** Moves the valid rows, or the null ones, to the front, and returns where the others start. */
    private int moveToFront(int from, int to, long[] validity, boolean valid) {
        int front = from;
        int back = from;
        // This range's digits are not loaded yet, so that part of the array serves as temporary space.
        for (int i = from; i < to; i++) {
            int row = order[i];
            int stays = Bits.get(validity, row) == valid ? 1 : 0;
            order[front] = row;
            digits[back] = row;
            front += stays;
            back += 1 - stays;
        }
        for (int i = from; i < back; i++) {
            order[front + i - from] = (int) digits[i];
        }
        return front;
    }

    private void byDigit(DigitSort sorter, int from, int to, int key, int depth) {
        if (to - from < 2) {
            return;
        }
        if (depth == MAX_DEPTH) {
            byComparison(sorter, from, to, key);
            return;
        }
        KeyColumn column = columns.get(key);
        if (to - from < 2 * TASK_ROWS) {
            column.digits(order, from, to, depth, digits);
        } else {
            workers.forEach((to - from - 1) / TASK_ROWS + 1, task -> {
                int start = from + task * TASK_ROWS;
                column.digits(order, start, start + Math.min(TASK_ROWS, to - start), depth, digits);
            });
        }
        if (keys.get(key).descending()) {
            invert(digits, from, to);
        }
        byLoadedDigit(sorter, from, to, key, depth);
    }

    private static void invert(long[] digits, int from, int to) {
        for (int i = from; i < to; i++) {
            digits[i] = ~digits[i];
        }
    }

    private void byLoadedDigit(DigitSort sorter, int from, int to, int key, int depth) {
        int[] starts = to - from < 2 * TASK_ROWS ? null : sorter.split(from, to, workers);
        if (starts == null) {
            sorter.sort(from, to);
            breakTies(sorter, from, to, key, depth);
            return;
        }
        // Small buckets share a task, and a large one is split again.
        List<Integer> cuts = new ArrayList<>(List.of(0));
        for (int bucket = 1; bucket < starts.length; bucket++) {
            if (bucket == starts.length - 1 || starts[bucket] - starts[cuts.get(cuts.size() - 1)] >= TASK_ROWS) {
                cuts.add(bucket);
            }
        }
        workers.forEach(cuts.size() - 1, task -> {
            DigitSort own = new DigitSort(digits, order);
            for (int bucket = cuts.get(task); bucket < cuts.get(task + 1); bucket++) {
                byLoadedDigit(own, starts[bucket], starts[bucket + 1], key, depth);
            }
        });
    }

    /** Sorts each run of equal digits by what comes after the digit. */
    private void breakTies(DigitSort sorter, int from, int to, int key, int depth) {
        KeyColumn column = columns.get(key);
        if (key + 1 == columns.size() && !(column instanceof KeyColumn.Strings)) {
            return;
        }
        long flip = keys.get(key).descending() ? -1 : 0;
        for (int start = nextTie(digits, from, to), end; start < to; start = nextTie(digits, end, to)) {
            end = endOfTie(digits, start, to);
            if (column.continues(digits[start] ^ flip)) {
                byDigit(sorter, start, end, key, depth + 1);
            } else {
                byKey(sorter, start, end, key + 1);
            }
        }
    }

    /** The first place whose digit equals the next, or {@code to}. */
    private static int nextTie(long[] digits, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (digits[i - 1] == digits[i]) {
                return i - 1;
            }
        }
        return to;
    }

    private static int endOfTie(long[] digits, int start, int to) {
        int end = start + 1;
        while (end < to && digits[end] == digits[start]) {
            end++;
        }
        return end;
    }

    private void byComparison(DigitSort sorter, int from, int to, int key) {
        Vector strings = ((KeyColumn.Strings) columns.get(key)).vector();
        Comparator<Integer> comparator = (left, right) -> keys.get(key).compare(strings, left, strings, right);
        List<Integer> sorted =
                Arrays.stream(order, from, to).boxed().sorted(comparator).toList();
        for (int i = 0, start = 0; i < sorted.size(); i++) {
            order[from + i] = sorted.get(i);
            if (i + 1 == sorted.size() || comparator.compare(sorted.get(i), sorted.get(i + 1)) != 0) {
                byKey(sorter, from + start, from + i + 1, key + 1);
                start = i + 1;
            }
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
