package dev.silt.compaction.verify;

import dev.silt.table.model.Fault;
import dev.silt.table.model.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Repair} did, or would do if it were applied. */
public final class RepairResult extends Result {
    private final Counts counts;

    record Counts(
            long version,
            boolean applied,
            long repairCount,
            List<Fault> repairs,
            long filesRemoved,
            long rowsRemoved,
            long filesWithoutRowCount,
            @Nullable String keptAside,
            long remainingCount,
            List<Fault> remaining) {}

    RepairResult(Counts counts) {
        this.counts = counts;
    }

    /** The version that removed missing files, or else the newest in the log. */
    public long version() {
        return counts.version();
    }

    /** Whether the repairs were made, and not only listed. */
    public boolean applied() {
        return counts.applied();
    }

    /** The number of faults that are repaired. */
    public long repairCount() {
        return counts.repairCount();
    }

    /** The first 10,000 of the faults that are repaired. */
    public List<Fault> repairs() {
        return counts.repairs();
    }

    /** The missing data files that are removed from the table. */
    public long filesRemoved() {
        return counts.filesRemoved();
    }

    /** The live rows of the missing data files, by their statistics. */
    public long rowsRemoved() {
        return counts.rowsRemoved();
    }

    /** The missing data files that have no statistics, so that {@link #rowsRemoved} leaves them out. */
    public long filesWithoutRowCount() {
        return counts.filesWithoutRowCount();
    }

    /** The folder inside the table's that holds the replaced log files, or null if none was replaced. */
    public @Nullable String keptAside() {
        return counts.keptAside();
    }

    /** The number of faults that repair cannot fix. */
    public long remainingCount() {
        return counts.remainingCount();
    }

    /** The first 10,000 of the faults that repair cannot fix. */
    public List<Fault> remaining() {
        return counts.remaining();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
