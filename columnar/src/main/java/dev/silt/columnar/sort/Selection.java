package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a {@link RowStore}, in the order in which they are wanted.
 *
 * @param rows their numbers
 * @param stored their places in the packed columns: the numbers, or after a {@link Regrouping} rising runs of places
 * @param order after a regrouping, each row's index in {@code stored}
 */
record Selection(int[] rows, int[] stored, int @Nullable [] order) {
    static Selection of(int[] rows) {
        return new Selection(rows, rows, null);
    }

    int size() {
        return rows.length;
    }

    long[] values(PackedLongs column) {
        long[] values = new long[size()];
        column.get(stored, 0, size(), values, 0);
        if (order == null) {
            return values;
        }
        long[] ordered = new long[size()];
        Gather.longs(values, order, 0, size(), ordered, 0);
        return ordered;
    }

    long[] bits(long[] column) {
        long[] bits = Gather.bits(column, stored, 0, size());
        return order == null ? bits : Gather.bits(bits, order, 0, size());
    }
}
