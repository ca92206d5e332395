package dev.silt.compaction.maintain;

import dev.silt.table.model.Result;
import org.jspecify.annotations.Nullable;

/** What maintenance did to one table. If a step failed, the counts are those of the steps before it. */
public final class MaintenanceResult extends Result {
    private final Counts counts;
    private final @Nullable RuntimeException failure;

    record Counts(
            String location,
            boolean finished,
            long filesCompacted,
            long filesAdded,
            boolean checkpointed,
            long logFilesDeleted,
            long filesVacuumed,
            long bytesVacuumed,
            @Nullable String error) {}

    MaintenanceResult(Counts counts, @Nullable RuntimeException failure) {
        this.counts = counts;
        this.failure = failure;
    }

    /** The table, or a location that was given and where no table could be found. */
    public String location() {
        return counts.location();
    }

    /** False if a step failed, or the time limit left work for the next run. */
    public boolean finished() {
        return counts.finished();
    }

    /** The data files that compaction or clustering replaced. */
    public long filesCompacted() {
        return counts.filesCompacted();
    }

    /** The data files that took their place. */
    public long filesAdded() {
        return counts.filesAdded();
    }

    /** Whether it wrote a checkpoint. It writes none if the latest version has one. */
    public boolean checkpointed() {
        return counts.checkpointed();
    }

    /** The files that log clean-up deleted. */
    public long logFilesDeleted() {
        return counts.logFilesDeleted();
    }

    /** The files that vacuum deleted. */
    public long filesVacuumed() {
        return counts.filesVacuumed();
    }

    /** The size of the files that vacuum deleted. */
    public long bytesVacuumed() {
        return counts.bytesVacuumed();
    }

    /** What the step that failed threw, or null if none did. {@link #toMap} has its message as {@code error}. */
    public @Nullable RuntimeException failure() {
        return failure;
    }

    @Override
    protected Record values() {
        return counts;
    }
}
