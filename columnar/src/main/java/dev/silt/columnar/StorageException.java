package dev.silt.columnar;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A disk, object store, catalog or broker failed or refused a request. {@link #isRetryable} says whether trying again
 * later may help.
 */
public class StorageException extends SiltException {
    private static final long serialVersionUID = 1L;

    // Java does not expose errno, so errors are classified by the operating system's message text.
    private static final List<String> TRANSIENT_REASONS = List.of(
            "Too many open files",
            "Resource temporarily unavailable",
            "Device or resource busy",
            "Stale file handle",
            "Interrupted system call",
            "Connection timed out",
            "being used by another process");
    private static final List<String> PERMANENT_REASONS = List.of(
            "No space left on device",
            "not enough space on the disk",
            "quota exceeded",
            "Read-only file system",
            "File too large",
            "Is a directory",
            "Input/output error");

    private final boolean retryable;

    /** Makes an exception whose message gives the problem and, where there is one, its remedy. */
    public StorageException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause);
        this.retryable = retryable;
    }

    /**
     * Wraps an I/O error. It counts as retryable unless a file is missing or too short, access was denied, a service
     * refused the request, or a local disk failed in a lasting way, as when it is full or read-only.
     *
     * @param action completes "Could not ...", as in "read events.csv"
     */
    public static StorageException of(String action, IOException cause) {
        return new StorageException("Could not " + action + ": " + reason(cause) + ".", cause, isTransient(cause));
    }

    /** Whether the same call may succeed later, as after an outage or throttling. It is false if someone must act first. */
    public boolean isRetryable() {
        return retryable;
    }

    private static boolean isTransient(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FileSystemException local) {
                return hasReason(local, TRANSIENT_REASONS);
            }
            if (hasReason(cause, PERMANENT_REASONS)) {
                return false;
            }
            if (cause instanceof ServiceFailure known) {
                return known.isRetryable();
            }
        }
        return !(failure instanceof EOFException);
    }

    private static boolean hasReason(Throwable failure, List<String> reasons) {
        String text = failure instanceof FileSystemException local ? local.getReason() : failure.getMessage();
        return text != null && reasons.stream().anyMatch(text::contains);
    }

    // The messages of these NIO exceptions hold only the path, and the reason is implied by their class.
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
