package dev.silt.columnar.parquet.write;

import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;

/** The min and max statistics of one column in a page, a column chunk or a file. */
sealed interface ValueRange permits LongRange, BytesRange {
    /** A range of no values. */
    static ValueRange empty(LeafColumn column) {
        return Kind.of(column.type()).isBytes() ? new BytesRange(column) : new LongRange(column);
    }

    /** Whether there are bounds: there are none without values, or with a NaN. */
    boolean isBounded();

    /** Whether both bounds are values that occur, rather than shortened ones. */
    boolean isExact();

    /** Adds values of a vector: its rows, or for strings the indexes into its offsets. None may be null. */
    void add(Vector source, int[] entries, int count);

    /** Whether a value, given as for {@link #add}, lies within the bounds. */
    boolean contains(Vector source, int entry);

    /** Widens this range to cover {@code other}. */
    void include(ValueRange other);

    /** A bound as Parquet's statistics store it. */
    byte[] encoded(boolean upper);

    /** A bound as a Java value. */
    Object value(boolean upper);
}
