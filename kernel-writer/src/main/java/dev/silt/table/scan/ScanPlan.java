package dev.silt.table.scan;

import dev.silt.table.log.FileList;

/**
 * The files that a scan must open, and the size of the table that they were picked from. Close it, since the list of
 * files may have been spilled to disk.
 *
 * @param partitions the number of partitions that have one of {@code files}
 */
public record ScanPlan(FileList files, long partitions, long allPartitions, long allFiles, long allBytes)
        implements AutoCloseable {
    @Override
    public void close() {
        files.close();
    }
}
