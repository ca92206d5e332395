package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * The given rows or file cannot be stored as they are. The table is undamaged, and accepts other rows. If one row is at
 * fault, the exception is a {@link BadRowException}.
 */
public class BadInputException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception whose message gives the problem and its remedy. */
    public BadInputException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, whose message gives the problem and its remedy. */
    public BadInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
