package dev.silt.table.write;

import dev.silt.columnar.BadInputException;
import org.jspecify.annotations.Nullable;

/** The rows cannot be stored together, though no single one is bad. The table is sound, and can take other rows. */
public final class RowsRefusedException extends BadInputException {
    private static final long serialVersionUID = 1L;

    /** The message gives the problem and its remedy. */
    public RowsRefusedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
