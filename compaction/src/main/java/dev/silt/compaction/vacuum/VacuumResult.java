package dev.silt.compaction.vacuum;

import dev.silt.table.model.Result;
import java.time.Duration;
import java.util.List;

/** What a vacuum deleted, or in a dry run would delete. */
public final class VacuumResult extends Result {
    private final Counts counts;

    record Counts(
            long version,
            Duration retention,
            boolean dryRun,
            List<String> files,
            long bytes,
            long filesInDoubt,
            List<String> otherFiles) {}

    VacuumResult(Counts counts) {
        this.counts = counts;
    }

    /** The latest version that it saw. A vacuum commits nothing. */
    public long version() {
        return counts.version();
    }

    /** The retention that it applied. */
    public Duration retention() {
        return counts.retention();
    }

    /** Whether it only reported the files. */
    public boolean dryRun() {
        return counts.dryRun();
    }

    /** The deleted files, relative to the table's folder and sorted. */
    public List<String> files() {
        return counts.files();
    }

    /** The size of the deleted files. */
    public long bytes() {
        return counts.bytes();
    }

    /** The files that were kept only because the log is too short to show that no retained version needs them. */
    public long filesInDoubt() {
        return counts.filesInDoubt();
    }

    /**
     * The files that were left because they are not the table's: no commit in the log names them, and they do not look like
     * a data file, change file or deletion vector. Relative and sorted; hidden names and nested tables are not listed.
     */
    public List<String> otherFiles() {
        return counts.otherFiles();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
