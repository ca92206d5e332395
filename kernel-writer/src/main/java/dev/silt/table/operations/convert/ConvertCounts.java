package dev.silt.table.operations.convert;

/** The values behind the public {@code ConvertResult}, where they are documented. */
public record ConvertCounts(long version, boolean skipped, int files, long bytes, long rows) {}
