package dev.silt.columnar.eval;

import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;

/** The rows for which a condition is true and those for which it is false. It is null in the others. */
record Truth(long[] yes, long[] no) {
    /** True where a bit is set and false elsewhere, within the {@code known} rows. */
    static Truth of(long[] bits, long[] known) {
        return new Truth(RowBitmaps.and(known, bits), RowBitmaps.andNot(known, bits));
    }

    Truth negated() {
        return new Truth(no, yes);
    }

    Vector toVector(int size) {
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
            values[row] = yes[row >>> 6] >>> row & 1;
        }
        return new LongVector(BooleanType.BOOLEAN, size, values, RowBitmaps.or(yes, no));
    }
}
