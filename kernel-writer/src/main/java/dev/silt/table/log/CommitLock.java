package dev.silt.table.log;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A fair, reentrant lock that orders the threads which commit through one {@link TableLog}, so that they do not race
 * for versions.
 *
 * <p>No data file is read while it is held. A thread that must read one releases the lock, and other threads' commits
 * could then starve it. So it may {@link #reserve} the lock for a limited time, after which the others go on without
 * it.
 */
public final class CommitLock {
    private static final long POLL_MILLIS = 10;

    private final Deque<Thread> waiting = new ArrayDeque<>();
    private @Nullable Thread owner;
    private int holds;
    private @Nullable Thread reserver;
    private long reservedUntil;

    /** Acquires the lock. {@code checkCancelled} may throw to end the wait, and must if the thread is interrupted. */
    public void lock(Runnable checkCancelled) {
        enqueue();
        try {
            while (!awaitTurn()) {
                checkCancelled.run();
            }
        } finally {
            dequeue();
        }
    }

    public synchronized void unlock() {
        if (--holds == 0) {
            owner = null;
            notifyAll();
        }
    }

    /**
     * Keeps other threads from acquiring the lock until this one, which holds it now, has locked it again or the time
     * has passed.
     */
    public synchronized void reserve(long nanos) {
        reserver = Thread.currentThread();
        reservedUntil = System.nanoTime() + nanos;
    }

    private synchronized void enqueue() {
        waiting.add(Thread.currentThread());
    }

    private synchronized void dequeue() {
        waiting.remove(Thread.currentThread());
        if (reserver == Thread.currentThread()) {
            reserver = null;
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private synchronized boolean awaitTurn() {
        if (!isMyTurn()) {
            try {
                wait(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
        if (!isMyTurn()) {
            return false;
        }
        owner = Thread.currentThread();
        holds++;
        return true;
    }

    private boolean isMyTurn() {
        Thread next = reserver != null && System.nanoTime() - reservedUntil < 0 ? reserver : waiting.peek();
        return Thread.currentThread() == (owner != null ? owner : next);
    }
}
