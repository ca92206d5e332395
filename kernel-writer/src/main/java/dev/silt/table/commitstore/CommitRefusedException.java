package dev.silt.table.commitstore;

import dev.silt.columnar.StorageException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link CommitStore} definitely rejected a commit, for example for lack of a permission. Silt deletes the commit's
 * data files.
 */
public final class CommitRefusedException extends StorageException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message the problem and its remedy
     * @param retryable whether the same commit may be accepted later
     */
    public CommitRefusedException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause, retryable);
    }
}
