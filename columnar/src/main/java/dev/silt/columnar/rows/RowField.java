package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads one field from the rows of a {@link RowType}. Rows may be null when they are the values of a struct column. */
public abstract class RowField {
    /** The {@code fixedBytes} of a field whose values differ in size. */
    protected static final long UNBOUNDED = -1;

    final String name;
    final long fixedBytes;

    /** {@code fixedBytes} is what each value takes in a batch, or {@link #UNBOUNDED}. */
    protected RowField(String name, long fixedBytes) {
        this.name = name;
        this.fixedBytes = fixedBytes;
    }

    /** The value, in a form that {@link Encoder} takes. Throws {@link BadValueException} if it has none. */
    protected abstract @Nullable Object get(Object row);

    /** As {@link #get}, for the first {@code size} rows. */
    protected void objects(@Nullable Object[] rows, int size, @Nullable Object[] into) {
        int i = 0;
        try {
            for (; i < size; i++) {
                Object row = rows[i];
                into[i] = row == null ? null : get(row);
            }
        } catch (BadValueException e) {
            throw e.inRow(i);
        }
    }

    /**
     * Builds the column directly if there is a faster way than {@link #objects} for this type, or else returns null.
     */
    protected @Nullable Vector vector(DataType type, @Nullable Object[] rows, int size) {
        return null;
    }

    /** Estimates the bytes that this row's value of an unbounded field takes in a batch. */
    protected long weigh(Object row, int depth) {
        return SizeEstimate.of(get(row), depth);
    }
}
