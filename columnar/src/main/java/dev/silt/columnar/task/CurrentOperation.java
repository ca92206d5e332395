package dev.silt.columnar.task;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which operation a thread is working for, so that code without access to its {@link Workers}, such as an
 * expression, can check for cancellation.
 */
public final class CurrentOperation {
    private static final ThreadLocal<Workers> WORKERS = new ThreadLocal<>();

    private CurrentOperation() {}

    /** Runs {@code work} on this thread as part of the operation that owns {@code workers}. */
    public static <T extends @Nullable Object> T run(Workers workers, Supplier<T> work) {
        Workers outer = WORKERS.get();
        WORKERS.set(workers);
        try {
            return work.get();
        } finally {
            WORKERS.set(outer);
        }
    }

    /** Throws {@link CancellationException} if that operation was cancelled, or this thread interrupted. */
    public static void checkCancelled() {
        Workers workers = WORKERS.get();
        if (workers != null) {
            workers.checkCancelled();
        } else if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The operation was cancelled.");
        }
    }
}
