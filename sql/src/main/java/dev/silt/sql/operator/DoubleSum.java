package dev.silt.sql.operator;

import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The sum or the mean of DOUBLEs. */
public final class DoubleSum extends Accumulator {
    private final boolean mean;
    private double[] sums = new double[0];

    public DoubleSum(boolean mean) {
        this.mean = mean;
    }

    @Override
    void add(int[] groups, List<Vector> arguments) {
        sum(groups, values(arguments.get(0)));
        countRows(groups);
    }

    @Override
    void merge(int[] groups, Vector state) {
        sum(groups, values(part(state, 0)));
        addCounts(groups, part(state, 1));
    }

    @Override
    Vector state(int from, int to) {
        return struct(from, to, range(sums, from, to), range(counts, from, to));
    }

    @Override
    Vector result(int from, int to) {
        double[] results = Arrays.copyOfRange(sums, from, to);
        for (int i = 0; mean && i < results.length; i++) {
            results[i] /= (double) counts[from + i];
        }
        return LongVector.ofDoubles(results, validIfAtLeast(1, from, to));
    }

    @Override
    void grow(int capacity) {
        super.grow(capacity);
        sums = Arrays.copyOf(sums, capacity);
    }

    @Override
    long bytes() {
        return 2L * Long.BYTES * counts.length;
    }

    private void sum(int[] groups, long[] bits) {
        double[] totals = sums;
        for (int i = 0; i < groups.length; i++) {
            totals[groups[i]] += Double.longBitsToDouble(bits[i]);
        }
    }
}
