package dev.silt.table;

/**
 * What a conversion did.
 *
 * @param skipped the folder was a Delta table already, whose latest version is {@code version}
 */
public record ConvertResult(long version, boolean skipped, int files, long bytes, long rows) {}
