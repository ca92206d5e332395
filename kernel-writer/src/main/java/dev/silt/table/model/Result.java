package dev.silt.table.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The base class of operations' results. Only Silt creates results, so a later release can add a metric without
 * breaking a caller. Two results of one class are equal if all their values are.
 */
public abstract class Result {
    /** For Silt's own results. */
    protected Result() {}

    /** All values under the names of their methods, as for a log line or JSON. The map is a copy. */
    public final Map<String, @Nullable Object> toMap() {
        return Records.toMap(values());
    }

    /** A record with one component for each value. */
    protected abstract Record values();

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Result that && values().equals(that.values());
    }

    @Override
    public final int hashCode() {
        return values().hashCode();
    }

    @Override
    public final String toString() {
        String values = toMap().toString();
        return getClass().getSimpleName() + "[" + values.substring(1, values.length() - 1) + "]";
    }
}
