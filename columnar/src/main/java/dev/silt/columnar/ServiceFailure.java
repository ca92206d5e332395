package dev.silt.columnar;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A request to a remote service failed. The message is the reason, worded to follow "Could not ...: ". */
@Internal
public final class ServiceFailure extends IOException {
    private static final long serialVersionUID = 1L;

    /**
     * The class of failure, which decides whether to retry. After {@link #DENIED} and {@link #REFUSED} it is certain
     * that the request had no effect.
     */
    public enum Kind {
        /** There was no complete reply, or the service reported an error of its own. Trying again may help. */
        OUTAGE,
        /** The service asks for fewer requests. Trying again after a longer pause may help. */
        THROTTLED,
        /** The credentials are wrong, have expired or do not allow the request. Other credentials may help. */
        DENIED,
        /** The request cannot succeed until someone changes a setting or the service. */
        REFUSED;

        /** The usual meaning of the HTTP status of a failed request. */
        public static Kind of(int status) {
            return switch (status) {
                case 401, 403 -> DENIED;
                case 408, 499 -> OUTAGE;
                case 429, 503 -> THROTTLED;
                case 501 -> REFUSED;
                default -> status >= 300 && status < 500 ? REFUSED : OUTAGE;
            };
        }
    }

    private final Kind kind;

    /** Makes a failure. A final full stop is removed from the reason. */
    public ServiceFailure(Kind kind, String reason, @Nullable Throwable cause) {
        super(reason.strip().replaceFirst("\\.$", ""), cause);
        this.kind = kind;
    }

    /**
     * Wraps the failure of a request that got no complete reply. It is an {@link Kind#OUTAGE}, or {@link Kind#REFUSED}
     * if the server's certificate is not trusted.
     *
     * @throws CancellationException if the thread was interrupted
     */
    public static ServiceFailure unanswered(String reason, Throwable failure) {
        Kind kind = Kind.OUTAGE;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
                throw cancelled(failure);
            }
            if (cause instanceof CertificateException) {
                kind = Kind.REFUSED;
            }
        }
        return new ServiceFailure(kind, reason, failure);
    }

    /** Like {@link #unanswered(String, Throwable)}, with the failure's own message as the reason. */
    public static ServiceFailure unanswered(Throwable failure) {
        return unanswered(
                Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName()),
                failure);
    }

    /** Restores the thread's interrupt flag, and returns the exception to throw after an interrupt. */
    public static CancellationException cancelled(Throwable interrupt) {
        Thread.currentThread().interrupt();
        return (CancellationException) new CancellationException("The operation was cancelled.").initCause(interrupt);
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the same request may succeed later. */
    public boolean isRetryable() {
        return kind == Kind.OUTAGE || kind == Kind.THROTTLED;
    }

    /** Returns a copy with these words appended to the reason. */
    public ServiceFailure followedBy(String words) {
        return new ServiceFailure(kind, getMessage() + words, getCause());
    }
}
