package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known, for pruning, of the values that a node takes in some set of rows.
 *
 * @param min a lower bound as a vector of one row, or null if unknown
 * @param max an upper bound, which does not cover NaN if {@code mayHideNaN}. It is the same object as {@code min} only
 *     if that is the only non-null value.
 */
record Range(@Nullable Vector min, @Nullable Vector max, boolean mayBeValue, boolean mayBeNull, boolean mayHideNaN) {
    static final Range UNKNOWN = new Range(null, null, true, true, false);
    static final Range NULL = new Range(null, null, false, true, false);

    private static final Vector FALSE = LongVector.of(BooleanType.BOOLEAN, new long[] {0});
    private static final Vector TRUE = LongVector.of(BooleanType.BOOLEAN, new long[] {1});

    static Range exactly(Vector value) {
        return value.isNull(0) ? NULL : new Range(value, value, true, false, false);
    }

    static Range ofCondition(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
        return new Range(
                mayBeFalse ? FALSE : TRUE, mayBeTrue ? TRUE : FALSE, mayBeTrue || mayBeFalse, mayBeNull, false);
    }

    static Range of(DataType type, Bounds bounds) {
        if (bounds.rows() != Bounds.UNKNOWN_COUNT && bounds.nulls() == bounds.rows()) {
            return NULL;
        }
        boolean floating = Kind.of(type).isFloating();
        boolean mayHideNaN = floating && bounds.mayHideNaN();
        Vector min = bound(type, bounds.min());
        // A bound of zero stands for both 0.0 and -0.0.
        boolean single = !mayHideNaN
                && Objects.deepEquals(bounds.min(), bounds.max())
                && !(floating
                        && bounds.rows() != 1
                        && bounds.min() instanceof Number number
                        && number.doubleValue() == 0);
        return new Range(min, single ? min : bound(type, bounds.max()), true, bounds.nulls() != 0, mayHideNaN);
    }

    private static @Nullable Vector bound(DataType type, @Nullable Object value) {
        try {
            return value == null ? null : Vector.of(type, List.of(value));
        } catch (ArithmeticException e) {
            return null;
        }
    }

    /** Whether all rows that are not null hold {@link #min}. */
    boolean isSingle() {
        return min != null && min == max;
    }

    /** Whether all rows have the same value, or all are null. */
    boolean isExact() {
        return !mayBeValue || (isSingle() && !mayBeNull);
    }

    /** Returns whether a BOOLEAN node may have this truth value in some row. */
    boolean mayBe(boolean truth) {
        Vector end = truth ? max : min;
        return mayBeValue && (end == null || (((LongVector) end).getLong(0) != 0) == truth);
    }
}
