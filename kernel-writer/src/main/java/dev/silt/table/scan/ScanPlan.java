package dev.silt.table.scan;

import dev.silt.table.model.DataFile;
import java.util.List;

/**
 * The files that a scan must open, and the size of the table that they were picked from.
 *
 * @param partitions the partitions that have one of {@code files}
 */
public record ScanPlan(List<DataFile> files, long partitions, long allPartitions, long allFiles, long allBytes) {}
