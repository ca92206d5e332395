package dev.silt.columnar;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to a user: the place, the cause and, where there is one, the remedy. */
public class SiltException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private String ending = "";

    public SiltException(String message) {
        super(message);
    }

    public SiltException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Wraps an I/O error. {@code action} completes "Could not ...", as in "read events.csv". */
    @Internal
    public static SiltException io(String action, IOException cause) {
        return new SiltException("Could not " + action + ": " + reason(cause) + ".", cause);
    }

    /** Adds a last sentence that only the whole operation can vouch for, and keeps the exception's type. */
    @Internal
    public final SiltException endWith(String sentence) {
        if (!getMessage().endsWith(sentence)) {
            ending += " " + sentence;
        }
        return this;
    }

    @Override
    public String getMessage() {
        return super.getMessage() + ending;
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
