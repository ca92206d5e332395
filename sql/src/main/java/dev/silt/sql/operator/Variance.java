package dev.silt.sql.operator;

import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The variance of DOUBLEs by Welford's algorithm, which avoids the cancellation error of a sum of squares. */
public final class Variance extends Accumulator {
    private final int lostDegrees;
    private double[] means = new double[0];
    private double[] squares = new double[0];

    public Variance(boolean ofSample) {
        lostDegrees = ofSample ? 1 : 0;
    }

    @Override
    void add(int[] groups, List<Vector> arguments) {
        long[] bits = values(arguments.get(0));
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            double distance = Double.longBitsToDouble(bits[i]) - means[group];
            double step = distance / (double) ++counts[group];
            means[group] += step;
            squares[group] += distance * (distance - step);
        }
    }

    @Override
    void merge(int[] groups, Vector state) {
        long[] otherCounts = values(part(state, 0));
        LongVector otherMeans = (LongVector) part(state, 1);
        LongVector otherSquares = (LongVector) part(state, 2);
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            double own = (double) counts[group];
            double other = (double) otherCounts[i];
            double distance = otherMeans.getDouble(i) - means[group];
            double step = distance / (own + other);
            counts[group] += otherCounts[i];
            means[group] += step * other;
            squares[group] += otherSquares.getDouble(i) + own * other * distance * step;
        }
    }

    @Override
    Vector state(int from, int to) {
        return struct(from, to, range(counts, from, to), range(means, from, to), range(squares, from, to));
    }

    @Override
    Vector result(int from, int to) {
        double[] results = new double[to - from];
        for (int group = from; group < to; group++) {
            results[group - from] = squares[group] / (double) (counts[group] - lostDegrees);
        }
        return LongVector.ofDoubles(results, validIfAtLeast(lostDegrees + 1, from, to));
    }

    @Override
    void grow(int capacity) {
        super.grow(capacity);
        means = Arrays.copyOf(means, capacity);
        squares = Arrays.copyOf(squares, capacity);
    }

    @Override
    long bytes() {
        return 3L * Long.BYTES * counts.length;
    }
}
