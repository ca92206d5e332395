package dev.silt.columnar.task;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which operation a thread is working for, so that code without access to its {@link Workers}, such as an
 * expression, can check for cancellation or use its threads.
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

    /** Returns the results of {@code work} for 0 until {@code count}, in parallel if this thread has an operation. */
    public static <T> List<T> map(int count, IntFunction<T> work) {
        Workers workers = WORKERS.get();
        return workers == null ? IntStream.range(0, count).mapToObj(work).toList() : workers.map(count, work);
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
