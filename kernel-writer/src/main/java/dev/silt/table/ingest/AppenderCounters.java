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

    /** The rows that are durable. */
    public long rows() {
        return counts.rows();
    }

    /** The rows whose future failed. */
    public long rowsFailed() {
        return counts.rowsFailed();
    }

    /** The commits that it has made. */
    public long commits() {
        return counts.commits();
    }

    /** How often it has tried a commit again because the store failed. */
    public long retries() {
        return counts.retries();
    }

    /** The version of its last commit, or else the one at which it was opened. */
    public long version() {
        return counts.version();
    }

    /** How long the oldest row that is not yet durable has waited. Once the appender has stopped, this keeps growing. */
    public Duration lag() {
        return counts.lag();
    }

    /** The memory that the rows take which are not yet durable. */
    public long bytesHeld() {
        return counts.bytesHeld();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
