package dev.silt.table.write;

import dev.silt.columnar.BadInputException;
import org.jspecify.annotations.Nullable;

/** A write was refused for its rows as a whole, as when they touch too many partitions. No single row is at fault. */
public final class RowsRefusedException extends BadInputException {
    private static final long serialVersionUID = 1L;

    /** The message gives the problem and its remedy. */
    public RowsRefusedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
