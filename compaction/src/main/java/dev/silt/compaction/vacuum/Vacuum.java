package dev.silt.compaction.vacuum;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files in a table's folder that no version inside the retention needs: those that were removed from the
 * table before it began, and the data files, change files and deletion vectors of writes that never committed. Any
 * other file is left, and listed in the result. It commits nothing.
 *
 * <p>Other writers may work meanwhile, provided that none takes longer than the retention.
 */
public final class Vacuum extends OperationBuilder<Vacuum> {
    private final DeltaTable table;
    private @Nullable Duration retention;
    private boolean dryRun;
    private boolean force;

    private Vacuum(DeltaTable table) {
        this.table = table;
    }

    /** Starts a vacuum. Nothing happens before {@link #run}. */
    public static Vacuum of(DeltaTable table) {
        return new Vacuum(table);
    }

    /** How far back versions stay readable. The default is the table's {@code delta.deletedFileRetentionDuration}. */
    public Vacuum retain(Duration time) {
        if (time.isNegative()) {
            throw new InvalidCallException("The retention cannot be negative.");
        }
        retention = time;
        return this;
    }

    /** Reports the files and deletes none. */
    public Vacuum dryRun() {
        dryRun = true;
        return this;
    }

    /** Allows a retention under the table's own, which can delete the files of a read or write that is under way. */
    public Vacuum force() {
        force = true;
        return this;
    }

    /** Deletes the files. It throws, and deletes nothing, for a retention under the table's own that is not forced. */
    public VacuumResult run() {
        TableLog log = Internals.log(table);
        CommitStores.requireAllowed(log.storage(), CommitStore.Maintenance.VACUUM);
        Control control = Internals.start(this, "vacuum", table);
        try (Resources resources = Internals.resources(table.context(), control::isStopped)) {
            return new VacuumOperation(log, retention, force, resources, control).run(dryRun);
        } catch (CancellationException e) {
            throw control.explain(e, "It has deleted only files that are not needed, and can be run again.");
        }
    }
}
