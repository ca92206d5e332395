package dev.silt.compaction.restore;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.CommitBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.log.TableLog;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new version with the rows, schema, partitioning and properties of an earlier one. It copies no data, keeps
 * the history, and never lowers the protocol.
 *
 * <p>If another writer commits first, the restore plans again, and so undoes that commit too.
 */
public final class Restore extends CommitBuilder<Restore> {
    private final DeltaTable table;
    private @Nullable Long version;
    private @Nullable Instant timestamp;
    private boolean force;

    private Restore(DeltaTable table) {
        this.table = table;
    }

    /** Starts a restore, which needs either a version or a timestamp. */
    public static Restore of(DeltaTable table) {
        return new Restore(table);
    }

    /** Sets the version to restore. */
    public Restore toVersion(long earlier) {
        version = earlier;
        return this;
    }

    /** Restores the version that was the latest at a time. */
    public Restore toTimestamp(Instant time) {
        timestamp = time;
        return this;
    }

    /**
     * Allows a version that was superseded longer ago than {@code delta.deletedFileRetentionDuration}. This is safe
     * only if no vacuum is running, since one could delete the restored files.
     */
    public Restore force() {
        force = true;
        return this;
    }

    /**
     * Checks that the version's files still exist, and commits the restore.
     *
     * @throws InvalidCallException unless exactly one of a version and a timestamp was given; if a file of that version
     *     is gone; or if the version is outside the retention and {@link #force} was not called
     * @throws UnsupportedFeatureException if Silt cannot write the table
     * @throws StorageException if the store fails
     * @throws UnknownOutcomeException if the store's reply to the commit was lost
     */
    public RestoreResult run() {
        return Internals.run(this, "restore", table, (transaction, resources) -> {
            TableLog log = transaction.log();
            if (version != null && timestamp == null) {
                return new RestoreOperation(transaction, log.at(version), force, "version", version.toString()).run();
            }
            if (timestamp != null && version == null) {
                return new RestoreOperation(transaction, log.at(timestamp), force, "timestamp", timestamp.toString())
                        .run();
            }
            throw new InvalidCallException("A restore needs either a version or a timestamp.");
        });
    }
}
