package dev.silt.sql.operator;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.List;

/** {@code min} or {@code max} of a type that fits in 64 bits. {@link MinMaxBy} handles the other types. */
public final class MinMax extends Accumulator {
    private final DataType type;
    private final boolean floating;

    /**
     * All ones for a minimum and zero for a maximum. Values are XORed with it, so that one loop for the maximum finds
     * both.
     */
    private final long flip;

    private long[] best = new long[0];

    public MinMax(DataType type, boolean largest) {
        this.type = type;
        floating = Kind.of(type).isFloating();
        flip = largest ? 0 : -1;
    }

    @Override
    void add(int[] groups, List<Vector> arguments) {
        merge(groups, arguments.get(0));
    }

    @Override
    void merge(int[] groups, Vector state) {
        long[] values = values(state);
        long[] kept = best;
        if (floating) {
            for (int i = 0; i < groups.length; i++) {
                int group = groups[i];
                if (counts[group]++ == 0
                        || (Order.floatingKey(values[i]) ^ flip) > (Order.floatingKey(kept[group] ^ flip) ^ flip)) {
                    kept[group] = values[i] ^ flip;
                }
            }
        } else {
            for (int i = 0; i < groups.length; i++) {
                kept[groups[i]] = Math.max(kept[groups[i]], values[i] ^ flip);
            }
            countRows(groups);
        }
    }

    @Override
    Vector state(int from, int to) {
        long[] values = new long[to - from];
        for (int i = 0; i < values.length; i++) {
            values[i] = best[from + i] ^ flip;
        }
        return new LongVector(type, values.length, values, validIfAtLeast(1, from, to));
    }

    @Override
    Vector result(int from, int to) {
        return state(from, to);
    }

    @Override
    void grow(int capacity) {
        best = Arrays.copyOf(best, capacity);
        Arrays.fill(best, counts.length, capacity, Long.MIN_VALUE);
        super.grow(capacity);
    }

    @Override
    long bytes() {
        return 2L * Long.BYTES * counts.length;
    }
}
