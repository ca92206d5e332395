package dev.silt.table.ingest;

import java.time.Duration;

/**
 * What an appender has done since it was opened, and what it holds now.
 *
 * @param rows the rows that are durable
 * @param rowsFailed the rows whose future failed
 * @param lag how long the oldest row that is not yet durable has waited
 * @param version the version of its last commit, or else the one at which it was opened
 */
public record AppenderCounters(long rows, long rowsFailed, long commits, long version, Duration lag, long bytesHeld) {}
