package dev.silt.table.ingest;

import dev.silt.table.model.Result;
import java.time.Duration;

/** What an appender has done since it was opened, and what it holds now. */
public final class AppenderCounters extends Result {
    private final Counts counts;

    record Counts(long rows, long rowsFailed, long commits, long retries, long version, Duration lag, long bytesHeld) {}

    AppenderCounters(Counts counts) {
        this.counts = counts;
    }

    /** The number of rows that have been committed. */
    public long rows() {
        return counts.rows();
    }

    /** The number of rows whose future completed with an exception. */
    public long rowsFailed() {
        return counts.rowsFailed();
    }

    /** The number of commits that the appender has made. */
    public long commits() {
        return counts.commits();
    }

    /** The number of times that a commit was retried because the store failed. */
    public long retries() {
        return counts.retries();
    }

    /** The version of its last commit, or else the one at which it was opened. */
    public long version() {
        return counts.version();
    }

    /**
     * How long the oldest row that is not yet durable has waited. Once the appender has stopped, this keeps growing.
     */
    public Duration lag() {
        return counts.lag();
    }

    /** The memory, in bytes, held by rows that are not yet committed. */
    public long bytesHeld() {
        return counts.bytesHeld();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
