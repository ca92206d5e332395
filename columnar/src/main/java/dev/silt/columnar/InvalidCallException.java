package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * A call cannot be carried out as it was made: an option or expression is wrong, or does not suit the table. Making the same call again fails again.
 */
public class InvalidCallException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception whose message gives the problem and its remedy. */
    public InvalidCallException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, whose message gives the problem and its remedy. */
    public InvalidCallException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
