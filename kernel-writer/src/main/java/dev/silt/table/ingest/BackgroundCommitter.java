package dev.silt.table.ingest;

import dev.silt.columnar.Errors;
import dev.silt.columnar.SiltException;
import dev.silt.table.log.TableLog;
import dev.silt.table.storage.Entropy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an appender's turns (see {@link Backlog}): commits the calls that are due, retries with back-off while the store
 * is down, and stops the appender if that fails.
 */
final class BackgroundCommitter {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final TableLog log;
    private final Backlog backlog;
    private final GroupCommitter committer;
    private final Duration retryFor;
    private final AtomicReference<@Nullable Thread> running = new AtomicReference<>();
    private long failingSince;
    /** The last pause before a retry, or 0 while all is well. */
    private long pauseMillis;

    BackgroundCommitter(TableLog log, Backlog backlog, GroupCommitter committer, Duration retryFor) {
        this.log = log;
        this.backlog = backlog;
        this.committer = committer;
        this.retryFor = retryFor;
    }

    /** Whether this thread is in a turn, as a future's callback or a listener is. It must not wait for the appender. */
    boolean isInCallback() {
        return Thread.currentThread().equals(running.get());
    }

    void start() {
        committer.add(backlog.take());
        resume();
    }

    private void resume() {
        running.set(Thread.currentThread());
        boolean retrying = false;
        try {
            retrying = !commitAll();
        } catch (RuntimeException | Error failure) {
            stop(failure);
        } finally {
            // A retry may have started on another thread already.
            running.compareAndSet(Thread.currentThread(), null);
            if (!retrying) {
                backlog.endTurn();
            }
        }
    }

    /** Returns false if the store failed and a retry has been scheduled for the remaining calls. */
    private boolean commitAll() {
        while (committer.hasCalls()) {
            List<Outcome> outcomes;
            try {
                outcomes = committer.commitNext();
            } catch (SiltException failure) {
                if (committer.isRetryableFailure(failure) && retry(failure)) {
                    return false;
                }
                throw failure;
            }
            if (pauseMillis > 0) {
                pauseMillis = 0;
                logger().info("The appender of {} is running again.", location());
            }
            complete(outcomes);
        }
        return true;
    }

    /** Schedules a retry. Returns false if the time allowed for retries is used up. */
    private boolean retry(SiltException failure) {
        long now = log.clock().millis();
        failingSince = pauseMillis == 0 ? now : Math.min(failingSince, now);
        long left = retryFor.toMillis() - (now - failingSince);
        if (left <= 0) {
            if (pauseMillis > 0) {
                Errors.endWith(failure, "The appender kept trying for " + (now - failingSince) / 1000 + " s.");
            }
            return false;
        }
        if (pauseMillis == 0) {
            logger().warn(
                            "The appender of {} keeps its rows and tries again for up to {} s: {}",
                            location(),
                            retryFor.toSeconds(),
                            failure.getMessage());
        }
        backlog.retry(failure);
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, Math.max(FIRST_PAUSE_MILLIS, 2 * pauseMillis));
        // Add jitter, so that appenders that failed together do not all retry together.
        long pause = Entropy.RANDOM.nextLong(pauseMillis / 2, pauseMillis);
        AppenderThreads.retryAfter(Math.min(left, pause), this::resume);
        return true;
    }

    private void stop(Throwable failure) {
        committer.add(backlog.stop(failure));
        complete(committer.abandon(Backlog.stopped(failure)));
        logger().error("The appender of {} has stopped: {}", location(), failure.getMessage(), failure);
    }

    private void complete(List<Outcome> outcomes) {
        backlog.settle(outcomes);
        outcomes.forEach(Outcome::complete);
        // A callback may have left an interrupt behind.
        Thread.interrupted();
    }

    private String location() {
        return log.storage().location();
    }

    private static Logger logger() {
        return LoggerFactory.getLogger(Appender.class);
    }
}
