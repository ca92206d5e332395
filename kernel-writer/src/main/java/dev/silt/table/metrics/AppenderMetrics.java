package dev.silt.table.metrics;

import java.time.Duration;

/** A live view of one appender's metrics, for gauges. Each call returns the current value, and is thread-safe. */
public interface AppenderMetrics {
    /** The table's location. */
    String table();

    /** Whether it is running, retrying, stopped or closed. */
    AppenderState state();

    /**
     * How long the oldest row that is not yet durable has waited. Once the appender has stopped, this keeps growing.
     */
    Duration lag();

    /** The memory, in bytes, held by rows that are not yet committed. */
    long bytesHeld();

    /** The number of rows that have been committed. */
    long rows();

    /** The number of rows whose future completed with an exception. */
    long rowsFailed();

    /** The number of times that a commit was retried because the store failed. */
    long retries();
}
