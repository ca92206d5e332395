package dev.silt.compaction.restore;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.CommitBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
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

    /** Restores a version, as the history numbers it. */
    public Restore toVersion(long earlier) {
        version = earlier;
        return this;
    }

    /** Restores the version that was the latest at a time. */
    public Restore toTimestamp(Instant time) {
        timestamp = time;
        return this;
    }

    /** Allows a version from before the retention, whose files a vacuum that runs meanwhile may delete. */
    public Restore force() {
        force = true;
        return this;
    }

    /** Commits the restore. It throws, and commits nothing, if one of the files that it needs is gone. */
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
