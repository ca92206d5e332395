package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * The rows or the file that were handed in cannot be stored as they are. The table is sound, and can take other rows. Where one row is at fault, this is a {@link BadRowException}.
 */
public class BadInputException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** The message gives the problem and its remedy. */
    public BadInputException(String message) {
        super(message);
    }

    /** The message gives the problem and its remedy. */
    public BadInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
