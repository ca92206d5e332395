package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/** Takes one field out of the rows of a {@link RowType}. Among the rows of a struct column, some may be null. */
public abstract class RowField {
    /** Stands for the bytes of a field whose values differ in size. */
    protected static final long UNBOUNDED = -1;

    final String name;
    final long fixedBytes;

    /** @param fixedBytes what each value takes in a batch, or {@link #UNBOUNDED} */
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

    /** The column, if there is a faster way to this type than through {@link #objects}. Otherwise null. */
    protected @Nullable Vector vector(DataType type, @Nullable Object[] rows, int size) {
        return null;
    }

    /** About the bytes that an unbounded field takes in a batch. */
    protected long weigh(Object row, int depth) {
        return Weight.of(get(row), depth);
    }
}
