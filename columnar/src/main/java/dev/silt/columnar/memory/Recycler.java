package dev.silt.columnar.memory;

import java.lang.ref.SoftReference;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A thread-safe pool of working buffers, held by soft references so that the garbage collector can reclaim them. */
public final class Recycler<T> {
    /** The pool is emptied after this many small jobs in a row, so that buffers grown by one large job do not stay. */
    private static final int SMALL_JOBS_TO_SHRINK = 1000;

    private final AtomicInteger smallJobs = new AtomicInteger();
    private final Queue<SoftReference<T>> idle;
    private final Supplier<T> fresh;

    /** Creates a pool that keeps up to two idle buffers for each core. */
    public Recycler(Supplier<T> fresh) {
        this(fresh, 2 * Runtime.getRuntime().availableProcessors());
    }

    public Recycler(Supplier<T> fresh, int mostIdle) {
        this.fresh = fresh;
        this.idle = new ArrayBlockingQueue<>(mostIdle);
    }

    /**
     * Returns an idle buffer or a new one. {@code forLargeJob} resets the count of small jobs that empties the pool.
     */
    public T take(boolean forLargeJob) {
        if (forLargeJob) {
            smallJobs.set(0);
        } else if (smallJobs.incrementAndGet() % SMALL_JOBS_TO_SHRINK == 0) {
            idle.clear();
        }
        SoftReference<T> reference = idle.poll();
        T kept = reference == null ? null : reference.get();
        return kept == null ? fresh.get() : kept;
    }

    /** Returns a buffer to the pool. The caller must not use it again. */
    public void give(T unused) {
        idle.offer(new SoftReference<>(unused));
    }
}
