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

/** Holds one aggregate's partial state for each group. Rows whose first argument is null are never passed to it. */
public abstract class Accumulator {
    /** The number of rows that each group has been given. */
    long[] counts = new long[0];

    Accumulator() {}

    /** The type of the aggregate's result. */
    public final DataType type() {
        return result(0, 0).type();
    }

    /** Adds rows. Row {@code i} of the arguments belongs to group {@code groups[i]}. */
    abstract void add(int[] groups, List<Vector> arguments);

    /** Merges in partial states that another accumulator's {@link #state} returned. */
    abstract void merge(int[] groups, Vector state);

    /** Returns the partial states of the groups from {@code from} until {@code to}, for merging or spilling. */
    abstract Vector state(int from, int to);

    abstract Vector result(int from, int to);

    /** The heap bytes held. */
    abstract long bytes();

    void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    /** Returns a validity bitmap in which the groups with fewer than {@code least} rows are null. */
    final long[] validIfAtLeast(int least, int from, int to) {
        long[] validity = Bits.allocate(to - from);
        for (int group = from; group < to; group++) {
            if (counts[group] >= least) {
                Bits.set(validity, group - from);
            }
        }
        return validity;
    }

    /** Combines several vectors into one partial state, which is null for groups without rows. */
    final Vector struct(int from, int to, Vector... parts) {
        StructType type = new StructType();
        for (Vector part : parts) {
            type = type.add("part" + type.length(), part.type());
        }
        return new StructVector(type, to - from, List.of(parts), validIfAtLeast(1, from, to));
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
