package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Guards against an iterator that refills one mutable object for every row. Rows are converted thousands at a time, so
 * all would get the last one's values. Maps and trees are safe, since they are copied when read, and any other reused
 * row is refused.
 */
final class ReusedRowGuard implements Iterator<@Nullable Object> {
    private final Iterator<?> rows;
    private @Nullable Object last;

    ReusedRowGuard(Iterator<?> rows) {
        this.rows = rows;
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public @Nullable Object next() {
        Object row = rows.next();
        if (row != null && row == last) {
            RowType type = RowFormats.rowType(row);
            if (type != null && type.isMutable(row)) {
                throw new InvalidCallException(
                        "The stream or iterator gave the same " + row.getClass().getName()
                                + " twice in a row. Rows must not change until the write ends, so give a new object for each.");
            }
        }
        last = row;
        return row;
    }
}
