package dev.silt.table.metrics;

import dev.silt.columnar.Internal;
import java.time.Duration;

/** The implementations of the report interfaces. They are internal, so that a release can add a metric. */
@Internal
public final class Reports {
    private Reports() {}

    /** The time since a reading of {@link System#nanoTime}. */
    public static Duration since(long startedNanos) {
        return Duration.ofNanos(System.nanoTime() - startedNanos);
    }

    public record OfCommit(
            String table,
            String operation,
            CommitReport.Outcome outcome,
            long version,
            int attempts,
            int conflicts,
            long filesAdded,
            long bytesAdded,
            long filesRemoved,
            long bytesRemoved,
            long rowsWritten,
            Duration duration)
            implements CommitReport {}

    public record OfScan(
            String table,
            boolean failed,
            long filesRead,
            long filesSkipped,
            long bytesRead,
            long rowsReturned,
            Duration duration)
            implements ScanReport {}

    public record OfCheckpoint(String table, long version, Duration duration) implements CheckpointReport {}

    public record OfCompaction(
            String table, long filesAdded, long bytesAdded, long filesRemoved, long bytesRemoved, Duration duration)
            implements CompactionReport {}

    public record OfUpkeep(String table, long version, UpkeepFailure.Task task, Throwable cause)
            implements UpkeepFailure {}
}
