package dev.silt.table.metrics;

import java.time.Duration;

/** One checkpoint that was written. */
public interface CheckpointReport {
    /** The table's location. */
    String table();

    /** The version that was checkpointed. */
    long version();

    /** The time that it took, without the clean-up of the log. */
    Duration duration();
}
