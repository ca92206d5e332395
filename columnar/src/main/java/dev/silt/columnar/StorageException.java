package dev.silt.columnar;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A disk, object store, catalog or broker failed or refused. {@link #isRetryable} says whether waiting may help. */
public class StorageException extends SiltException {
    private static final long serialVersionUID = 1L;

    private final boolean retryable;

    /** The message gives the problem and, where there is one, its remedy. */
    public StorageException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause);
        this.retryable = retryable;
    }

    /**
     * Wraps an I/O error. It counts as retryable unless a file is missing or too short, access was denied, or a service
     * refused the request.
     *
     * @param action completes "Could not ...", as in "read events.csv"
     */
    public static StorageException of(String action, IOException cause) {
        return new StorageException("Could not " + action + ": " + reason(cause) + ".", cause, mayPass(cause));
    }

    /** Whether the same call may succeed later, as after an outage or throttling. It is false if someone must act first. */
    public boolean isRetryable() {
        return retryable;
    }

    private static boolean mayPass(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NoSuchFileException || cause instanceof AccessDeniedException) {
                return false;
            }
            if (cause instanceof ServiceFailure known) {
                return known.isRetryable();
            }
        }
        return !(failure instanceof EOFException);
    }

    // NIO puts only the path in these messages and leaves the cause to the class name.
    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileSystemException failure && failure.getReason() != null) {
            return failure.getReason();
        }
        return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
