package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The {@link Range} of each column in one set of rows, computed from its statistics on first use. */
final class Ranges {
    private final Function<ColumnPath, Bounds> bounds;
    private final Map<ColumnPath, Range> known = new HashMap<>();

    Ranges(Function<ColumnPath, Bounds> bounds) {
        this.bounds = bounds;
    }

    Range of(ColumnNode column) {
        Range range = known.get(column.path);
        if (range == null) {
            range = Range.of(column.type, bounds.apply(column.path));
            known.put(column.path, range);
        }
        return range;
    }

    /** Whether every column under the node has a single value. */
    boolean areExact(Node node) {
        if (node instanceof ColumnNode column) {
            return of(column).isExact();
        }
        for (Node argument : node.arguments) {
            if (!areExact(argument)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns a frame of one row with each column's single value. It is only meaningful if {@link #areExact} is true.
     */
    Frame asRow() {
        return new Frame(1, column -> {
            Vector value = of(column).min();
            return value == null ? Vector.repeat(column.type, null, 1) : value;
        });
    }
}
