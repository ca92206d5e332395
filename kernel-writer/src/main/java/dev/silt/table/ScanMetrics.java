package dev.silt.table;

import dev.silt.table.model.Result;

/** Counts of what a scan read and what it skipped, from {@link Scan#explain} or {@link ScanResult#metrics}. */
public final class ScanMetrics extends Result {
    private final Counts counts;

    record Counts(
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

    ScanMetrics(Counts counts) {
        this.counts = counts;
    }

    /** The version that was scanned. */
    public long version() {
        return counts.version();
    }

    /** The partitions that may have a matching row. */
    public long partitionsRead() {
        return counts.partitionsRead();
    }

    /** The partitions that were pruned. */
    public long partitionsSkipped() {
        return counts.partitionsSkipped();
    }

    /** The data files that were opened. */
    public long filesRead() {
        return counts.filesRead();
    }

    /** The snapshot's data files that were not opened. */
    public long filesSkipped() {
        return counts.filesSkipped();
    }

    /** The row groups that were read. */
    public long rowGroupsRead() {
        return counts.rowGroupsRead();
    }

    /** The row groups that were skipped in the files that were read. */
    public long rowGroupsSkipped() {
        return counts.rowGroupsSkipped();
    }

    /** The pages that were decoded. */
    public long pagesRead() {
        return counts.pagesRead();
    }

    /** The pages that were skipped in the row groups and columns that were read. */
    public long pagesSkipped() {
        return counts.pagesSkipped();
    }

    /** The rows that were decoded, before the filter. */
    public long rowsRead() {
        return counts.rowsRead();
    }

    /** The rows that were skipped in the files that were read. */
    public long rowsSkipped() {
        return counts.rowsSkipped();
    }

    /** The rows that the scan returned. */
    public long rowsReturned() {
        return counts.rowsReturned();
    }

    /** The bytes that were fetched from data files. */
    public long bytesRead() {
        return counts.bytesRead();
    }

    /** The total size of the snapshot's data files, less {@link #bytesRead}. */
    public long bytesSkipped() {
        return counts.bytesSkipped();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
