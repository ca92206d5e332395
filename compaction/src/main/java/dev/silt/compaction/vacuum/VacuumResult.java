package dev.silt.compaction.vacuum;

import java.time.Duration;
import java.util.List;

/**
 * What a vacuum deleted, or in a dry run would delete.
 *
 * @param version the latest version that it saw; a vacuum commits nothing
 * @param files relative to the table's folder, sorted
 * @param filesInDoubt kept only because the log is too short to show that no version inside the retention needs them
 * @param otherFiles left because they are not the table's: no commit in the log names them, and they do not look like
 *     a data file, change file or deletion vector. Relative and sorted; hidden names and nested tables are not listed
 */
public record VacuumResult(
        long version,
        Duration retention,
        boolean dryRun,
        List<String> files,
        long bytes,
        long filesInDoubt,
        List<String> otherFiles) {
    public VacuumResult {
        files = List.copyOf(files);
        otherFiles = List.copyOf(otherFiles);
    }
}
