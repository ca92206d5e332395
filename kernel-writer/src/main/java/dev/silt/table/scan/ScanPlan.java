package dev.silt.table.scan;

import dev.silt.table.log.FileList;

/**
 * The files that a scan must open, and the size of the table that they were picked from. A plan for a whole version may
 * have a spill file, so close that.
 *
 * @param partitions the partitions that have one of {@code files}
 */
public record ScanPlan(FileList files, long partitions, long allPartitions, long allFiles, long allBytes)
        implements AutoCloseable {
    @Override
    public void close() {
        files.close();
    }
}
