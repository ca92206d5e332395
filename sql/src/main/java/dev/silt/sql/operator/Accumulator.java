package dev.silt.sql.operator;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.Arrays;
import java.util.List;

/** One aggregate's running value for each group. It is given no row whose first argument is null. */
public abstract class Accumulator {
    /** For each group, the rows that it has been given. */
    long[] counts = new long[0];

    Accumulator() {}

    /** The type of the aggregate's result. */
    public final DataType type() {
        return result(0, 0).type();
    }

    /** Takes rows: row {@code i} of the arguments belongs to {@code groups[i]}. */
    abstract void add(int[] groups, List<Vector> arguments);

    /** Takes what {@link #state} gave in another accumulator. */
    abstract void merge(int[] groups, Vector state);

    /** The unfinished values of these groups. */
    abstract Vector state(int from, int to);

    abstract Vector result(int from, int to);

    /** The heap bytes held. */
    abstract long bytes();

    void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    /** A validity in which the groups with fewer rows than {@code least} are null. */
    final long[] having(int least, int from, int to) {
        long[] validity = Bits.allocate(to - from);
        for (int group = from; group < to; group++) {
            if (counts[group] >= least) {
                Bits.set(validity, group - from);
            }
        }
        return validity;
    }

    /** A state of several parts, null for the groups without rows. */
    final Vector struct(int from, int to, Vector... parts) {
        StructType type = new StructType();
        for (Vector part : parts) {
            type = type.add("part" + type.length(), part.type());
        }
        return new StructVector(type, to - from, List.of(parts), having(1, from, to));
    }

    static LongVector range(long[] values, int from, int to) {
        return LongVector.of(LongType.LONG, Arrays.copyOfRange(values, from, to));
    }

    static LongVector range(double[] values, int from, int to) {
        return LongVector.ofDoubles(Arrays.copyOfRange(values, from, to), null);
    }

    static long[] values(Vector vector) {
        return ((LongVector) vector).values();
    }

    static Vector part(Vector state, int index) {
        return ((StructVector) state).field(index);
    }

    final void countRows(int[] groups) {
        long[] rows = counts;
        for (int group : groups) {
            rows[group]++;
        }
    }

    final void addCounts(int[] groups, Vector more) {
        long[] rows = counts;
        long[] added = values(more);
        for (int i = 0; i < groups.length; i++) {
            rows[groups[i]] += added[i];
        }
    }
}
