package dev.silt.table.metrics;

import java.time.Duration;

/** One appender's figures, for gauges. Each call gives the value at that moment, and any thread may ask. */
public interface AppenderMetrics {
    /** The table's location. */
    String table();

    /** Whether it is running, retrying, stopped or closed. */
    AppenderState state();

    /** How long the oldest row that is not yet durable has waited. Once the appender has stopped, this keeps growing. */
    Duration lag();

    /** The memory that the rows take which are not yet durable. */
    long bytesHeld();

    /** The rows that are durable. */
    long rows();

    /** The rows whose future failed. */
    long rowsFailed();

    /** How often it has tried a commit again because the store failed. */
    long retries();
}
