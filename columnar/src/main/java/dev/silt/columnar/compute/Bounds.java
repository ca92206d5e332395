package dev.silt.columnar.compute;

import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in some set of rows: a partition, file, row group or page.
 *
 * @param min no value is below it in {@link Order}; a Java value as from {@code Vector.get}, or null if unknown
 * @param max no value is above it in {@link Order}, NaN aside if {@code mayHideNaN}; null if unknown
 * @param nulls the number of null rows, or {@link #UNKNOWN_COUNT}
 * @param rows the number of rows, or {@link #UNKNOWN_COUNT}
 * @param mayHideNaN whether there may be a NaN that {@code max} leaves out
 */
public record Bounds(@Nullable Object min, @Nullable Object max, long nulls, long rows, boolean mayHideNaN) {
    public static final long UNKNOWN_COUNT = -1;
    public static final Bounds UNKNOWN = new Bounds(null, null, UNKNOWN_COUNT, UNKNOWN_COUNT, true);

    /** Rows that all hold this value, as a partition's do. */
    public static Bounds exactly(@Nullable Object value) {
        return new Bounds(value, value, value == null ? 1 : 0, 1, false);
    }
}
