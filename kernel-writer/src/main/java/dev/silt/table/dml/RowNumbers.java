package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.vector.Batch;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Builds and selects from arrays of row numbers. */
final class RowNumbers {
    private RowNumbers() {}

    static int[] all(int size) {
        int[] rows = new int[size];
        Gather.sequence(0, size, rows);
        return rows;
    }

    /** The numbers below {@code size} that pass a test. */
    static int[] where(int size, IntPredicate test) {
        int[] rows = new int[size];
        int count = 0;
        for (int row = 0; row < size; row++) {
            rows[count] = row;
            count += test.test(row) ? 1 : 0;
        }
        return count == size ? rows : Arrays.copyOf(rows, count);
    }

    /** The numbers below {@code size} that are not among the ascending {@code gaps}. */
    static int[] except(int size, int[] gaps) {
        int[] rows = new int[size - gaps.length];
        // These loops avoid branching on the gaps, which may be dense and unpredictable.
        for (int i = 0; i < gaps.length && gaps[i] - i < rows.length; i++) {
            rows[gaps[i] - i] = i + 1;
        }
        for (int i = 0, passed = 0; i < rows.length; i++) {
            passed = Math.max(passed, rows[i]);
            rows[i] = i + passed;
        }
        return rows;
    }

    /** Those of some ascending numbers that lie from {@code from} until {@code to}, counted from {@code from}. */
    static int[] within(int[] rows, int from, int to) {
        return from == 0 && (rows.length == 0 || rows[rows.length - 1] < to)
                ? rows
                : Arrays.stream(rows, countBelow(rows, from), countBelow(rows, to))
                        .map(row -> row - from)
                        .toArray();
    }

    static int countBelow(int[] ascending, int limit) {
        int found = Arrays.binarySearch(ascending, limit);
        return found < 0 ? ~found : found;
    }

    static Batch gather(Batch batch, int[] rows) {
        return Gather.rows(batch, rows, 0, rows.length);
    }
}
