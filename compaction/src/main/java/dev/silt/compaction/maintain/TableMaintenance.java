package dev.silt.compaction.maintain;

import dev.silt.columnar.SiltException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.vacuum.VacuumResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the maintenance steps on one table and collects their results. A failed step skips the later ones, so a damaged
 * table is not vacuumed.
 */
final class TableMaintenance {
    private final String location;
    private final Control control;

    /**
     * The caller's cancellation without the time limit. A cancellation is thrown, whereas a time-out only ends the
     * work.
     */
    private final Control untimed;

    private boolean mayCompact;
    private boolean mayVacuum;
    private @Nullable OptimizeResult compacted;
    private TableLog.@Nullable Upkeep log;
    private @Nullable VacuumResult vacuumed;
    private @Nullable RuntimeException failure;

    TableMaintenance(String location, Control control) {
        this.location = location;
        this.control = control;
        this.untimed = control.timeLimit(ChronoUnit.FOREVER.getDuration());
    }

    /** Runs a step unless one has failed or the time is up. Only the caller's cancellation is thrown. */
    void attempt(Runnable step) {
        untimed.check();
        if (failure != null || control.isOutOfTime()) {
            return;
        }
        try {
            step.run();
        } catch (RuntimeException e) {
            untimed.check();
            if (!(e instanceof CancellationException && control.isOutOfTime())) {
                failure = e;
            }
        }
    }

    /**
     * Compacts, checkpoints, cleans up the log and vacuums, as far as the table's catalog allows.
     * {@code compactionTime} is null for no limit.
     */
    void run(DeltaTable table, @Nullable Duration compactionTime) {
        Compaction compaction = Internals.within(untimed, Compaction.of(table));
        CommitStore commits = CommitStores.of(Internals.log(table).storage());
        mayCompact = commits.allows(CommitStore.Maintenance.OPTIMIZE);
        mayVacuum = commits.allows(CommitStore.Maintenance.VACUUM);
        if (mayCompact) {
            attempt(() ->
                    compacted = (compactionTime == null ? compaction : compaction.timeLimit(compactionTime)).run());
        }
        attempt(() -> log = Internals.log(table).checkpointAndCleanUp());
        if (mayVacuum) {
            attempt(() -> vacuumed = Internals.within(control, Vacuum.of(table)).run());
        }
    }

    MaintenanceResult result() {
        return new MaintenanceResult(
                new MaintenanceResult.Counts(
                        location,
                        (!mayCompact || (compacted != null && compacted.finished()))
                                && log != null
                                && (!mayVacuum || vacuumed != null),
                        compacted == null ? 0 : compacted.filesRemoved(),
                        compacted == null ? 0 : compacted.filesAdded(),
                        log != null && log.checkpointed(),
                        log == null ? 0 : log.filesDeleted(),
                        vacuumed == null ? 0 : vacuumed.files().size(),
                        vacuumed == null ? 0 : vacuumed.bytes(),
                        failure == null
                                ? null
                                : failure instanceof SiltException ? failure.getMessage() : failure.toString()),
                failure);
    }
}
