package dev.silt.table;

/**
 * How far a write has read its input.
 *
 * @param share from 0 to 1, or NaN if the size of the input is unknown
 */
public record WriteProgress(long rows, double share) {}
