package dev.silt.table.ingest;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.table.commit.CommitErrors;
import dev.silt.table.commit.UnknownOutcomeException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The parcels that are not yet durable. It decides when they are due, and makes callers wait while there are too many. */
final class Backlog {
    private final Clock clock;
    private final long maxDelayMillis;
    private final long commitBytes;
    private final MemoryBudget.Reservation memory;

    private List<Parcel> waiting = new ArrayList<>();
    private long waitingBytes;
    private long waitingSince;
    private long takenSince;
    /** Parcels are counted as they are added, taken to be committed, and announced to their callers. */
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
    synchronized void add(Parcel parcel, boolean mayWait) {
        while (mayWait && memory.bytes() / 2 >= commitBytes && !closed && failure == null) {
            await("Interrupted while the appender was full. The rows were not taken.");
        }
        checkSound();
        if (closed) {
            throw new InvalidCallException("The appender is closed. The rows were not taken.");
        }
        waiting.add(parcel);
        added++;
        waitingBytes += parcel.bytes();
        memory.resize(memory.bytes() + parcel.bytes());
        if (waiting.size() == 1) {
            waitingSince = clock.millis();
        }
        if (waiting.size() == 1 || waitingBytes >= commitBytes) {
            notifyAll();
        }
    }

    /** Waits until parcels are due. Once it is closed and has none, the list is empty. */
    synchronized List<Parcel> take() throws InterruptedException {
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
            Parcel parcel = outcome.parcel();
            memory.resize(memory.bytes() - parcel.bytes());
            if (outcome.failure() != null) {
                rowsFailed += parcel.rows();
            } else if (parcel.rows() > 0 || parcel.range() != null) {
                rows += parcel.rows();
                version = outcome.version();
            }
        }
        commits += version == before ? 0 : 1;
        notifyAll();
    }

    /** Refuses all further parcels, and returns those that still waited. */
    synchronized List<Parcel> fail(Throwable cause) {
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
            throw CommitErrors.again(unknown);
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

    static SiltException stopped(Throwable cause) {
        return new SiltException(
                "The appender has stopped, and the rows that it still held are not in the table. "
                        + (cause instanceof SiltException ? cause.getMessage() : cause.toString()),
                cause);
    }

    private List<Parcel> takeAll() {
        List<Parcel> parcels = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        takenSince = waitingSince;
        taken = added;
        return parcels;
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
