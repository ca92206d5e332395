package dev.silt.table.commitstore;

import dev.silt.columnar.StorageException;
import org.jspecify.annotations.Nullable;

/** A {@link CommitStore} turned a commit down, as for lack of a permission. Silt deletes the commit's data files. */
public final class CommitRefusedException extends StorageException {
    private static final long serialVersionUID = 1L;

    /** The message gives the problem and its remedy. */
    public CommitRefusedException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause, retryable);
    }
}
