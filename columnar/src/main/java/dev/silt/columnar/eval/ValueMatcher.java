package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A set of values that is fixed at bind time, against which rows and min/max statistics are tested. A bound is a vector
 * of one row, or null if there is none.
 */
interface ValueMatcher {
    /** A bit for each row whose value is in the set. The bits of null rows are arbitrary. */
    long[] matches(Vector values);

    /** False only if the set has no value from {@code min} to {@code max}. */
    boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max);

    /** True only if the set has every value from {@code min} to {@code max}. */
    default boolean hasAll(@Nullable Vector min, @Nullable Vector max) {
        return false;
    }

    /** Returns an inclusive lower bound of the set, or with {@code upper} an upper bound. Null if none is known. */
    default @Nullable Vector end(DataType type, boolean upper) {
        return null;
    }

    /** Returns the values of the set if it is an explicit list, and otherwise null. */
    default @Nullable Vector members(DataType type) {
        return null;
    }
}
