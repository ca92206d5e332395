package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * A file of the table is missing, is corrupt or contradicts the others. The message names the file. Nothing was
 * committed on top of the damage, and trying again does not help until the table is repaired.
 */
public final class DamagedTableException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception whose message gives the problem and its remedy. */
    public DamagedTableException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, whose message gives the problem and its remedy. */
    public DamagedTableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
