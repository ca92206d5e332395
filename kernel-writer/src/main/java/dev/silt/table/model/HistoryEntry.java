package dev.silt.table.model;

import java.time.Instant;

/**
 * One version in a table's history.
 *
 * @param timestamp the earliest time for which time travel returns this version
 */
public record HistoryEntry(long version, Instant timestamp, CommitInfo info) {}
