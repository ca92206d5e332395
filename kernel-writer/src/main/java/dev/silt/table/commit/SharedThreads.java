package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.task.Workers;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs the background work of any number of tables in order of arrival, on a limited number of threads. They are
 * borrowed from Silt's workers, so one busy table keeps to one thread and idle tables have none.
 */
@Internal
public final class SharedThreads implements Executor {
    private static final ThreadLocal<SharedThreads> CURRENT = new ThreadLocal<>();

    private final int limit;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private int threads;

    public SharedThreads(int limit) {
        this.limit = limit;
    }

    /**
     * Runs code that blocks on other tasks. If this is a pool thread, another one replaces it meanwhile, so that those
     * tasks can start.
     */
    public static void whileWaiting(Runnable waiting) {
        SharedThreads own = CURRENT.get();
        if (own == null) {
            waiting.run();
            return;
        }
        own.count(-1);
        try {
            own.startThread();
            waiting.run();
        } finally {
            own.count(1);
        }
    }

    @Override
    public void execute(Runnable task) {
        enqueue(task);
        startThread();
    }

    /**
     * As {@link #execute}, from a task that is about to return. Its thread goes on with the queue, so no other is
     * woken.
     */
    public void executeOnReturn(Runnable task) {
        enqueue(task);
        if (!equals(CURRENT.get())) {
            startThread();
        }
    }

    private synchronized void enqueue(Runnable task) {
        tasks.add(task);
    }

    private void startThread() {
        synchronized (this) {
            if (threads >= limit || tasks.isEmpty()) {
                return;
            }
            threads++;
        }
        try {
            Workers.sharedExecutor().execute(this::runTasks);
        } catch (RuntimeException | Error noThread) {
            count(-1);
            throw noThread;
        }
    }

    private void runTasks() {
        CURRENT.set(this);
        for (Runnable task = next(); task != null; task = next()) {
            // An interrupt that one table's callback left behind must not cancel another table's work.
            Thread.interrupted();
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LoggerFactory.getLogger(SharedThreads.class).error("A background task failed.", e);
            }
        }
        CURRENT.remove();
    }

    /** The next task, or null if this thread is to exit, in which case it has been subtracted from the count. */
    private synchronized @Nullable Runnable next() {
        Runnable task = threads > limit ? null : tasks.poll();
        if (task == null) {
            threads--;
        }
        return task;
    }

    private synchronized void count(int change) {
        threads += change;
    }
}
