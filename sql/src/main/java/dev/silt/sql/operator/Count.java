package dev.silt.sql.operator;

import dev.silt.columnar.vector.Vector;
import java.util.List;

/** Counts the rows for which a BOOLEAN argument is true. */
public final class Count extends Accumulator {
    @Override
    void add(int[] groups, List<Vector> arguments) {
        addCounts(groups, arguments.get(0));
    }

    @Override
    void merge(int[] groups, Vector state) {
        addCounts(groups, state);
    }

    @Override
    Vector state(int from, int to) {
        return range(counts, from, to);
    }

    @Override
    Vector result(int from, int to) {
        return state(from, to);
    }

    @Override
    long bytes() {
        return (long) Long.BYTES * counts.length;
    }
}
