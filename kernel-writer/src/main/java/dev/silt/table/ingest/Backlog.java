package dev.silt.table.ingest;

import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.table.commit.UnknownOutcomeException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The calls that are not yet durable. It decides when they are due, and makes callers wait while there are too many. */
final class Backlog {
    private final Clock clock;
    private final long maxDelayMillis;
    private final long commitBytes;
    private final MemoryBudget.Reservation memory;

    private List<PendingRows> waiting = new ArrayList<>();
    private long waitingBytes;
    private long waitingSince;
    private long takenSince;
    /** Calls are counted as they are added, taken to be committed, and announced to their callers. */
    private long added;

    private long taken;
    private long announced;
    private long flushUpTo;
    private boolean closed;
    private @Nullable Throwable failure;

    private long rows;
    private long rowsFailed;
    private long commits;
    private long version;

    Backlog(Clock clock, Duration maxDelay, long commitBytes, MemoryBudget budget, long version) {
        this.clock = clock;
        this.maxDelayMillis = maxDelay.toMillis();
        this.commitBytes = commitBytes;
        this.memory = budget.reserve();
        this.version = version;
    }

    /** There is room for one commit on its way and one that fills. */
    synchronized void add(PendingRows call, boolean mayWait) {
        while (mayWait && memory.bytes() / 2 >= commitBytes && !closed && failure == null) {
            await("Interrupted while the appender was full. The rows were not taken.");
        }
        checkSound();
        if (closed) {
            throw new InvalidCallException("The appender is closed. The rows were not taken.");
        }
        waiting.add(call);
        added++;
        waitingBytes += call.bytes();
        memory.resize(memory.bytes() + call.bytes());
        if (waiting.size() == 1) {
            waitingSince = clock.millis();
        }
        if (waiting.size() == 1 || waitingBytes >= commitBytes) {
            notifyAll();
        }
    }

    /** Waits until calls are due. Once it is closed and has none, the list is empty. */
    synchronized List<PendingRows> take() throws InterruptedException {
        announced = taken;
        notifyAll();
        while (!closed && flushUpTo <= taken && waitingBytes < commitBytes) {
            long age = clock.millis() - waitingSince;
            // A clock that was set back must not hold rows up.
            if (!waiting.isEmpty() && (age >= maxDelayMillis || age < 0)) {
                break;
            }
            wait(waiting.isEmpty() ? 0 : maxDelayMillis - age);
        }
        return takeAll();
    }

    /** Counts the outcomes of at most one commit, and frees their room. */
    synchronized void settle(List<Outcome> outcomes) {
        long before = version;
        for (Outcome outcome : outcomes) {
            PendingRows call = outcome.call();
            memory.resize(memory.bytes() - call.bytes());
            if (outcome.failure() != null) {
                rowsFailed += call.rows();
            } else if (call.rows() > 0 || call.range() != null) {
                rows += call.rows();
                version = outcome.version();
            }
        }
        commits += version == before ? 0 : 1;
        notifyAll();
    }

    /** Refuses all further calls, and returns those that still waited. */
    synchronized List<PendingRows> fail(Throwable cause) {
        failure = cause;
        notifyAll();
        return takeAll();
    }

    synchronized void flush() {
        long goal = added;
        flushUpTo = goal;
        notifyAll();
        while (announced < goal && failure == null) {
            await("Interrupted while waiting for a commit. The rows may still be committed.");
        }
        checkSound();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized void checkSound() {
        if (failure instanceof UnknownOutcomeException unknown) {
            throw Errors.again(unknown, "");
        }
        if (failure != null) {
            throw stopped(failure);
        }
    }

    synchronized AppenderCounters counters() {
        long oldest = memory.bytes() > waitingBytes ? takenSince : waitingSince;
        Duration lag = Duration.ofMillis(memory.bytes() == 0 ? 0 : Math.max(0, clock.millis() - oldest));
        return new AppenderCounters(
                new AppenderCounters.Counts(rows, rowsFailed, commits, version, lag, memory.bytes()));
    }

    /** The failure for the calls that follow one. It keeps its type, which says whose fault it is. */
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

    private List<PendingRows> takeAll() {
        List<PendingRows> calls = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        takenSince = waitingSince;
        taken = added;
        return calls;
    }

    @SuppressWarnings("WaitNotInLoop") // The callers loop.
    private void await(String ifInterrupted) {
        try {
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException(ifInterrupted);
        }
    }
}
