package dev.silt.table;

/**
 * What a scan read and what it could skip.
 *
 * @param rowGroupsSkipped in the files that were read
 * @param pagesSkipped in the row groups and columns that were read
 * @param rowsRead the rows that were decoded, before the filter
 * @param rowsSkipped in the files that were read
 * @param bytesRead fetched from data files
 * @param bytesSkipped the rest of the table's size
 */
public record ScanMetrics(
        long version,
        long partitionsRead,
        long partitionsSkipped,
        long filesRead,
        long filesSkipped,
        long rowGroupsRead,
        long rowGroupsSkipped,
        long pagesRead,
        long pagesSkipped,
        long rowsRead,
        long rowsSkipped,
        long rowsReturned,
        long bytesRead,
        long bytesSkipped) {}
