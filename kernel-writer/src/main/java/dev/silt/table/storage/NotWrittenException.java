package dev.silt.table.storage;

import java.io.IOException;

/** A write failed, and it is certain that the store kept nothing of it: the disk was full, or access was denied. */
public final class NotWrittenException extends IOException {
    private static final long serialVersionUID = 1L;

    private final IOException reason;

    /** Marks a failure as one after which the store has certainly kept nothing. */
    public NotWrittenException(IOException reason) {
        super(reason.getMessage(), reason);
        this.reason = reason;
    }

    /** The failure itself. */
    public IOException reason() {
        return reason;
    }
}
