package dev.silt.columnar.memory;

import java.lang.ref.SoftReference;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Keeps working buffers for their next user, on any thread, until the heap needs the room. */
public final class Recycler<T> {
    /** After so many small jobs in a row the buffers are given up, or one large job would hold memory for good. */
    private static final int SMALL_JOBS_TO_SHRINK = 1000;

    private final AtomicInteger smallJobs = new AtomicInteger();
    private final Queue<SoftReference<T>> idle;
    private final Supplier<T> fresh;

    /** Keeps two for each core. */
    public Recycler(Supplier<T> fresh) {
        this(fresh, 2 * Runtime.getRuntime().availableProcessors());
    }

    public Recycler(Supplier<T> fresh, int mostIdle) {
        this.fresh = fresh;
        this.idle = new ArrayBlockingQueue<>(mostIdle);
    }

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

    /** Takes back what its user will not touch again. */
    public void give(T unused) {
        idle.offer(new SoftReference<>(unused));
    }
}
