package dev.silt.table.metrics;

/**
 * Receives reports on the operations of every table that is opened with a context. Add one with
 * {@code SiltContext.withListener}.
 *
 * <p>It is called on the thread that did the work, by many threads at once, so it must be quick and thread-safe. An
 * exception from it is logged and does not fail the operation. Only Silt implements the report interfaces, and later
 * releases may add methods to them.
 */
public interface MetricsListener {
    /**
     * A commit is durable, or has failed. An operation that changes nothing, or that fails before it has a commit to
     * propose, is not reported. A commit whose outcome was unknown is reported again if it turns out to be in the
     * table.
     */
    default void onCommit(CommitReport commit) {}

    /**
     * A scan has reached its end, has failed or was closed. The files that a merge or a compaction reads are not scans.
     */
    default void onScan(ScanReport scan) {}

    /** A checkpoint was written, after a commit or on request. */
    default void onCheckpoint(CheckpointReport checkpoint) {}

    /** A compaction, Z-order or auto-compaction has ended. Each of its commits is reported too. */
    default void onCompaction(CompactionReport compaction) {}

    /** Work that follows a commit has failed. The commit stands, and no caller gets this exception. */
    default void onUpkeepFailure(UpkeepFailure failure) {}

    /** An appender was opened. Keep the object to read its figures at any time. */
    default void onAppenderOpened(AppenderMetrics appender) {}

    /** An appender was closed, and its counts are final. This is the object that {@link #onAppenderOpened} got. */
    default void onAppenderClosed(AppenderMetrics appender) {}
}
