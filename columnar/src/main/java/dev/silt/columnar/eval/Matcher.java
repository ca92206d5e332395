package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/** A set of values that is fixed at bind time. A bound is a vector of one row, or null for no bound. */
interface Matcher {
    /** A bit for each row whose value is in the set. The bits of null rows are arbitrary. */
    long[] matches(Vector values);

    /** False only if the set has no value from {@code min} to {@code max}. */
    boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max);

    /** True only if the set has every value from {@code min} to {@code max}. */
    default boolean hasAll(@Nullable Vector min, @Nullable Vector max) {
        return false;
    }

    /** A bound that no value in the set is below, or with {@code upper} above. */
    default @Nullable Vector end(DataType type, boolean upper) {
        return null;
    }

    /** The values, if the set is a list of them. */
    default @Nullable Vector members(DataType type) {
        return null;
    }
}
