package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.vector.Batch;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Lists of row numbers. */
final class RowNumbers {
    private RowNumbers() {}

    static int[] all(int size) {
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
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
        for (int passed = 0, row = 0; passed <= gaps.length; passed++, row++) {
            for (int gap = passed == gaps.length ? size : gaps[passed]; row < gap; row++) {
                rows[row - passed] = row;
            }
        }
        return rows;
    }

    static int[] pick(int[] values, int[] indexes) {
        int[] picked = new int[indexes.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[indexes[i]];
        }
        return picked;
    }

    static Batch gather(Batch batch, int[] rows) {
        return Gather.rows(batch, rows, 0, rows.length);
    }
}
