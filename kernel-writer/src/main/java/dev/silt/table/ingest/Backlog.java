package dev.silt.table.ingest;

import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.table.commit.SharedThreads;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.metrics.AppenderState;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An appender's queue of append calls that are not yet committed. It blocks callers while it is full, and starts a turn
 * when the calls are due by size, age or a flush.
 *
 * <p>A turn is one run of the background task: it {@linkplain #take takes} the waiting calls, commits them through any
 * retries, and {@linkplain #endTurn ends}. Only one turn runs at a time.
 */
final class Backlog {
    private final Clock clock;
    private final long maxDelayMillis;
    private final long commitBytes;
    private final MemoryBudget.Reservation memory;
    private final SharedAppenderMemory room;
    private final Runnable turn;
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    private List<PendingRows> waiting = new ArrayList<>();
    private long waitingBytes;
    private long waitingSince;
    private long takenSince;
    /** Running totals of the calls that were added, taken by a turn, and had their futures completed. */
    private long added;

    private long taken;
    private long completed;
    private long dueUpTo;
    private boolean inTurn;
    private @Nullable Future<?> timer;
    private boolean closed;
    private boolean stopped;
    /** Why it is retrying or has stopped. */
    private @Nullable Throwable failure;

    private long rows;
    private long rowsFailed;
    private long commits;
    private long retries;
    private long version;

    Backlog(Clock clock, Duration maxDelay, long commitBytes, MemoryBudget budget, long version, Runnable turn) {
        this.clock = clock;
        this.maxDelayMillis = maxDelay.toMillis();
        this.commitBytes = commitBytes;
        this.memory = budget.reserve();
        this.room = SharedAppenderMemory.enter(budget);
        this.version = version;
        this.turn = turn;
    }

    synchronized void add(PendingRows call, boolean mayWait) {
        while (mayWait && isFull() && !closed && !stopped) {
            if (!inTurn) {
                makeDue();
            }
            await("Interrupted while the appender was full. The rows were not taken.");
        }
        requireNotStopped();
        if (closed) {
            throw new InvalidCallException("The appender is closed. The rows were not taken.");
        }
        waiting.add(call);
        added++;
        waitingBytes += call.bytes();
        hold(call.bytes());
        if (waiting.size() == 1) {
            waitingSince = clock.millis();
        }
        if (waiting.size() == 1 || waitingBytes >= commitBytes) {
            startIfDue();
        }
    }

    /** The calls for the turn that is starting. */
    synchronized List<PendingRows> take() {
        List<PendingRows> calls = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        takenSince = waitingSince;
        taken = added;
        return calls;
    }

    /** Counts the outcomes of at most one commit, and releases their memory. */
    synchronized void settle(List<Outcome> outcomes) {
        long before = version;
        for (Outcome outcome : outcomes) {
            PendingRows call = outcome.call();
            hold(-call.bytes());
            if (outcome.failure() != null) {
                rowsFailed += call.rows();
            } else if (call.rows() > 0 || call.range() != null) {
                rows += call.rows();
                version = outcome.version();
            }
        }
        commits += version == before ? 0 : 1;
        failure = stopped ? failure : null;
        notifyAll();
    }

    /** Notes that the turn has failed, and will try again. */
    synchronized void retry(Throwable cause) {
        failure = cause;
        retries++;
    }

    /** Refuses all further calls, and returns those that still waited. */
    synchronized List<PendingRows> stop(Throwable cause) {
        failure = cause;
        stopped = true;
        long oldest = takenSince;
        List<PendingRows> calls = take();
        takenSince = oldest;
        notifyAll();
        return calls;
    }

    /** A turn's last step, once the futures of its calls are complete. */
    synchronized void endTurn() {
        inTurn = false;
        completed = taken;
        startIfDue(AppenderThreads::commitNext);
        notifyAll();
    }

    synchronized void flush() {
        long goal = added;
        makeDue();
        while (completed < goal) {
            await("Interrupted while waiting for a commit. The rows may still be committed.");
        }
        requireNotStopped();
    }

    /** Refuses all further calls, and waits for the last turn, also if interrupted. */
    void close() {
        synchronized (this) {
            closed = true;
            makeDue();
            notifyAll();
        }
        SharedThreads.whileWaiting(ended::join);
    }

    synchronized void requireNotStopped() {
        if (stopped && failure instanceof UnknownOutcomeException unknown) {
            throw Errors.again(unknown, "");
        }
        if (stopped && failure != null) {
            throw stopped(failure);
        }
    }

    synchronized AppenderState state() {
        if (failure != null) {
            return stopped ? AppenderState.STOPPED : AppenderState.RETRYING;
        }
        return ended.isDone() ? AppenderState.CLOSED : AppenderState.RUNNING;
    }

    synchronized @Nullable Throwable failure() {
        return failure;
    }

    synchronized AppenderCounters counters() {
        long oldest = stopped || memory.bytes() > waitingBytes ? takenSince : waitingSince;
        Duration lag = Duration.ofMillis(stopped || memory.bytes() > 0 ? Math.max(0, clock.millis() - oldest) : 0);
        return new AppenderCounters(
                new AppenderCounters.Counts(rows, rowsFailed, commits, retries, version, lag, memory.bytes()));
    }

    /**
     * The exception for calls to an appender that has stopped. It keeps the cause's type, which says whose fault it is.
     */
    static RuntimeException stopped(Throwable cause) {
        String sentence = "The appender has stopped, and the rows that it still held are not in the table.";
        if (cause instanceof UnknownOutcomeException) {
            // These rows were never sent, so their outcome is known.
            return new StorageException(sentence + " " + cause.getMessage(), cause, true);
        }
        return cause instanceof SiltException typed
                ? Errors.again(typed, sentence)
                : new IllegalStateException(sentence + " " + cause, cause);
    }

    /** The limit is twice the commit size: one commit in flight, and one being filled. */
    private boolean isFull() {
        return memory.bytes() / 2 >= commitBytes || room.isFullFor(memory.bytes());
    }

    private void hold(long moreBytes) {
        room.hold(moreBytes);
        memory.resize(memory.bytes() + moreBytes);
    }

    private void makeDue() {
        dueUpTo = added;
        startIfDue();
    }

    private void startIfDue() {
        startIfDue(AppenderThreads::commit);
    }

    /**
     * Starts a turn, or sets the timer for when the waiting calls will be due. The end of a running turn does this
     * again.
     */
    private synchronized void startIfDue(Executor threads) {
        if (inTurn) {
            return;
        }
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
        if (waiting.isEmpty()) {
            if (closed && ended.complete(null)) {
                room.leave();
            }
            return;
        }
        long age = clock.millis() - waitingSince;
        // A clock that was set back must not hold rows up.
        if (dueUpTo > taken || waitingBytes >= commitBytes || age >= maxDelayMillis || age < 0) {
            inTurn = true;
            threads.execute(turn);
        } else {
            timer = AppenderThreads.after(maxDelayMillis - age, this::startIfDue);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The callers loop.
    private void await(String ifInterrupted) {
        SharedThreads.whileWaiting(() -> {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException(ifInterrupted);
            }
        });
    }
}
