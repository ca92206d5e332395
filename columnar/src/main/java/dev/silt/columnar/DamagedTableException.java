package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * A file of the table is missing, unreadable or contradicts the others. The message names the file. Nothing was built on the damage, and trying again does not help until the table is repaired.
 */
public final class DamagedTableException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** The message gives the problem and its remedy. */
    public DamagedTableException(String message) {
        super(message);
    }

    /** The message gives the problem and its remedy. */
    public DamagedTableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
