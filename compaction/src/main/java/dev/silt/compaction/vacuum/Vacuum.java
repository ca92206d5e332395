package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files in a table's folder that no version inside the retention needs. These are the files that were
 * removed from the table before the retention period, and the data files, change files and deletion vectors of writes
 * that never committed. Files that do not belong to the table are left, and listed in the result. It commits nothing.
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

    /**
     * Sets how far back versions stay readable. The default is the table's {@code delta.deletedFileRetentionDuration}.
     * A shorter time also needs {@link #force}.
     *
     * @throws InvalidCallException if the time is negative
     */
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

    /**
     * Deletes the unneeded files. It reads new commits before each batch of deletes, and keeps the files that they
     * name. After a failure it can be run again.
     *
     * @throws InvalidCallException if the retention is shorter than the table's and {@link #force} was not called, or
     *     the table's catalog does not allow a vacuum
     * @throws ConflictException if the table is replaced meanwhile
     * @throws DamagedTableException if the log is damaged, or a concurrent commit adds a file that this run has already
     *     deleted
     * @throws UnsupportedFeatureException if the table has a feature that Silt cannot vacuum
     * @throws StorageException if the store fails
     */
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
