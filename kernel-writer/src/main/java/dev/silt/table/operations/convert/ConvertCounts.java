package dev.silt.table.operations.convert;

/** The values of a {@code ConvertResult}, which describes them. */
public record ConvertCounts(long version, boolean skipped, int files, long bytes, long rows) {}
