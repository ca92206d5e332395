package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import org.jspecify.annotations.Nullable;

/** It is not known whether a commit took effect. Its data files must be left alone, since the table may name them. */
public final class UnknownOutcomeException extends SiltException {
    private static final long serialVersionUID = 1L;

    private final long version;

    UnknownOutcomeException(String location, long version, String reason, @Nullable Throwable cause) {
        super(
                "It is not known whether version " + version + " of " + location + " was committed: " + reason
                        + ". No data was deleted. Check the table's history before writing these rows again, or repeat"
                        + " the write if it has an application id and version.",
                cause);
        this.version = version;
    }

    /** The version that the commit has, if it took effect. */
    public long version() {
        return version;
    }

    private UnknownOutcomeException(UnknownOutcomeException first) {
        super(first.getMessage(), first);
        this.version = first.version;
    }

    /** The same failure for a later call. One object thrown twice would break a try-with-resources. */
    UnknownOutcomeException again() {
        return new UnknownOutcomeException(this);
    }
}
