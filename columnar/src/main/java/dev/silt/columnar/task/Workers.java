package dev.silt.columnar.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one operation's tasks on at most {@code threads} threads, of which the caller is one.
 *
 * <p>A thread that waits for a task runs queued tasks meanwhile. So work finishes even if the executor is saturated or
 * is also running the caller. A task may wait for tasks that it submitted itself, but for no others.
 */
public final class Workers implements AutoCloseable {
    private static final Executor SHARED = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "silt-worker");
        thread.setDaemon(true);
        return thread;
    });

    private final Executor executor;
    private final int threads;
    private final BooleanSupplier cancelled;
    private final Object lock = new Object();
    private final Deque<Task<?>> queue = new ArrayDeque<>();
    private int borrowedThreads;
    private int runningTasks;
    private volatile boolean closed;

    /** The number of waiting threads that have been interrupted. While there are any, all tasks see cancellation. */
    private final AtomicInteger interruptedWaiters = new AtomicInteger();

    public Workers(Executor executor, int threads, BooleanSupplier cancelled) {
        if (threads < 1) {
            throw new IllegalArgumentException("The number of threads must be at least 1, not " + threads + ".");
        }
        this.executor = executor;
        this.threads = threads;
        this.cancelled = cancelled;
    }

    /** Daemon threads that are made on demand and end when idle. */
    public static Executor sharedExecutor() {
        return SHARED;
    }

    public int threads() {
        return threads;
    }

    /** Returns whether a thread is idle, so that splitting a task further would help. */
    public boolean hasIdleThread() {
        synchronized (lock) {
            return queue.size() + runningTasks < threads;
        }
    }

    /** Throws {@link CancellationException} if the operation was cancelled or this thread interrupted. */
    public void checkCancelled() {
        if (closed
                || interruptedWaiters.get() > 0
                || cancelled.getAsBoolean()
                || Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The operation was cancelled.");
        }
    }

    /** Queues work. Tasks start in the order of submission. */
    public <T extends @Nullable Object> Task<T> submit(Supplier<T> work) {
        Task<T> task = new Task<>(work);
        boolean borrow;
        synchronized (lock) {
            queue.add(task);
            task.queued = true;
            lock.notifyAll();
            borrow = borrowedThreads < threads - 1;
            if (borrow) {
                borrowedThreads++;
            }
        }
        if (borrow) {
            try {
                executor.execute(this::drain);
            } catch (RejectedExecutionException saturated) {
                // The thread that waits for the task runs it.
                synchronized (lock) {
                    borrowedThreads--;
                }
            }
        }
        return task;
    }

    /** Starts work that mostly waits for storage, on a thread outside the limit. The caller must bound how many run. */
    public <T extends @Nullable Object> Task<T> offload(Supplier<T> work) {
        Task<T> task = new Task<>(work);
        // Count the task before it starts. Otherwise it could finish first and lower the count, and close() could
        // return while another task is still running.
        synchronized (lock) {
            runningTasks++;
        }
        try {
            SHARED.execute(task::run);
        } catch (RuntimeException | Error noThread) {
            task.run();
        }
        return task;
    }

    /** Applies {@code work} to 0 until {@code count} in parallel, and returns the results in that order. */
    public <T> List<T> map(int count, IntFunction<T> work) {
        if (count == 1) {
            return List.of(work.apply(0));
        }
        List<Task<T>> tasks = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int index = i;
            tasks.add(submit(() -> work.apply(index)));
        }
        List<T> results = new ArrayList<>(count);
        try {
            for (Task<T> task : tasks) {
                results.add(task.join());
            }
        } finally {
            tasks.subList(results.size(), count).forEach(Task::discard);
        }
        return results;
    }

    /** Runs {@code work} for 0 until {@code count} in parallel, and waits for all of it. */
    public void forEach(int count, IntConsumer work) {
        map(count, index -> {
            work.accept(index);
            return index;
        });
    }

    /** Drops the tasks that have not started and waits for the rest. */
    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            waitUntil(() -> runningTasks == 0);
        }
    }

    private void drain() {
        while (true) {
            Task<?> task;
            synchronized (lock) {
                task = claim(queue.peek());
                if (task == null) {
                    borrowedThreads--;
                    return;
                }
            }
            task.run();
        }
    }

    private @Nullable Task<?> claim(@Nullable Task<?> task) {
        if (task == null || !unqueue(task)) {
            return null;
        }
        runningTasks++;
        return task;
    }

    // The flag avoids scanning the whole queue for a task that is no longer in it.
    private boolean unqueue(Task<?> task) {
        boolean removed = task.queued && queue.remove(task);
        task.queued = false;
        return removed;
    }

    // A running task may be using what the waiter is about to free, so an interrupt must not end the wait.
    private void waitUntil(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                lock.wait();
            } catch (InterruptedException e) {
                if (!interrupted) {
                    interruptedWaiters.incrementAndGet();
                }
                interrupted = true;
            }
        }
        if (interrupted) {
            interruptedWaiters.decrementAndGet();
            Thread.currentThread().interrupt();
        }
    }

    /** Submitted work. */
    public final class Task<T extends @Nullable Object> {
        private @Nullable Supplier<T> work;
        private @Nullable T result;
        private @Nullable Throwable failure;
        private boolean queued;
        private volatile boolean done;

        private Task(Supplier<T> work) {
            this.work = work;
        }

        public boolean isDone() {
            return done;
        }

        /** Waits for the result, and throws what the work threw. */
        @SuppressWarnings("NullAway") // The result is null only where T allows it.
        public T join() {
            while (!done) {
                Task<?> next;
                synchronized (lock) {
                    waitUntil(() -> done || !queue.isEmpty());
                    next = done ? null : claim(this);
                    if (next == null && !done) {
                        next = claim(queue.peek());
                    }
                }
                if (next != null) {
                    next.run();
                }
            }
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                throw (RuntimeException) failure;
            }
            return result;
        }

        /** Drops the task if it has not started, and otherwise waits for it to end, ignoring the outcome. */
        public void discard() {
            synchronized (lock) {
                if (unqueue(this)) {
                    failure = new CancellationException("The task was discarded.");
                    done = true;
                }
                waitUntil(() -> done);
            }
        }

        private void run() {
            try {
                checkCancelled();
                result = CurrentOperation.run(Workers.this, Objects.requireNonNull(work));
            } catch (RuntimeException | Error e) {
                failure = e;
            } finally {
                synchronized (lock) {
                    work = null;
                    done = true;
                    runningTasks--;
                    lock.notifyAll();
                }
            }
        }
    }
}
