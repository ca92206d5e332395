package dev.silt.kafka;

/**
 * What one run stored.
 *
 * @param deadLetters the messages that it added to the dead-letter table
 * @param version the version of its last commit, or else the one at which it started
 */
public record IngestResult(long rows, long deadLetters, long commits, long version) {}
