package dev.silt.text;

import dev.silt.columnar.task.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs jobs in parallel, a few ahead of the consuming thread, and returns their results in order. */
final class Pipeline<T> implements AutoCloseable {
    private final Workers workers;
    private final Supplier<@Nullable Supplier<T>> jobs;
    private final Deque<Workers.Task<T>> running = new ArrayDeque<>();
    private boolean ended;
    private boolean held;

    /** {@code jobs} is called on the consuming thread, and returns null after the last job. */
    Pipeline(Workers workers, Supplier<@Nullable Supplier<T>> jobs) {
        this.workers = workers;
        this.jobs = jobs;
    }

    @Nullable
    T next() {
        while (!ended && running.size() < (held ? 1 : 2 * workers.threads())) {
            held = false;
            Supplier<T> job = jobs.get();
            if (job == null) {
                ended = true;
            } else {
                running.add(workers.submit(job));
            }
        }
        return running.isEmpty() ? null : running.remove().join();
    }

    /** Starts a job whose result comes before those of all that are running. */
    void addFirst(Supplier<T> job) {
        running.addFirst(workers.submit(job));
    }

    /**
     * Called while a large job is being supplied, to limit memory: no further job starts until its result is consumed.
     */
    void holdBack() {
        held = true;
    }

    @Override
    public void close() {
        ended = true;
        while (!running.isEmpty()) {
            running.removeLast().discard();
        }
    }
}
