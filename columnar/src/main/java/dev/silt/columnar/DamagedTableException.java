package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * A file of the log is missing, or a file of the table is corrupt or contradicts the others. The message names the
 * file. Nothing was committed on top of the damage, and trying again does not help until the table is repaired.
 *
 * <p>A missing data file is a {@link StorageException} instead, since a vacuum may rightly have deleted it.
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
