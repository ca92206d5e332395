package dev.silt.table.model;

import java.time.Instant;

/**
 * One version in a table's history.
 *
 * @param timestamp the time from which time travel gives this version
 */
public record HistoryEntry(long version, Instant timestamp, CommitInfo info) {}
