package dev.silt.columnar.compute;

import org.jspecify.annotations.Nullable;

/**
 * The statistics of one column in a set of rows: a partition, file, row group or page.
 *
 * @param min a lower bound in {@link Order}, as a Java value like those of {@code Vector.get}; null if unknown
 * @param max an upper bound in {@link Order}, apart from NaN if {@code mayHideNaN}; null if unknown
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
