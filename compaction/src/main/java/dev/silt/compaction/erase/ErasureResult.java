package dev.silt.compaction.erase;

import dev.silt.table.model.Result;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an erasure did, and where the values of its rows may still be. */
public final class ErasureResult extends Result {
    private final Counts counts;

    /** A part of a table's folder that can hold the values of deleted rows. */
    public enum Place {
        /** Files of the latest version, in which only a deletion vector hides the rows. */
        LIVE_FILES,
        /** The data files of earlier versions, and change files. */
        OLD_FILES,
        /** The statistics in earlier commits and checkpoints. */
        LOG,
        /** The salted hashes that sequenced merges keep of deleted keys, from which a guess can be confirmed. */
        DELETED_KEYS,
        /** The names of partition folders, which the log repeats. */
        PARTITION_NAMES,
        /** The statistics in the old log files that a repair has kept in {@code _silt_replaced}, until someone deletes them. */
        REPAIR_COPIES
    }

    /**
     * A place that may still hold values.
     *
     * @param until the time from which another run removes them, or null if that does not depend on time alone
     */
    public record Remainder(Place place, @Nullable Instant until) {}

    record Counts(
            long version,
            long erasedUpTo,
            long rowsDeleted,
            long filesRewritten,
            long filesVacuumed,
            long logFilesDeleted,
            List<Remainder> remaining) {}

    ErasureResult(Counts counts) {
        this.counts = counts;
    }

    /** The table's latest version after the run. */
    public long version() {
        return counts.version();
    }

    /**
     * The version up to which {@link #remaining} applies: that of the table's last erasure, or of the rewrite that
     * followed it. The values of rows that were deleted after this version may remain for longer.
     */
    public long erasedUpTo() {
        return counts.erasedUpTo();
    }

    /** The rows that this run deleted. */
    public long rowsDeleted() {
        return counts.rowsDeleted();
    }

    /** The data files that were rewritten to drop the rows that deletion vectors hid, and the small ones packed with them. */
    public long filesRewritten() {
        return counts.filesRewritten();
    }

    /** The old data files, change files and deletion vectors that this run deleted. */
    public long filesVacuumed() {
        return counts.filesVacuumed();
    }

    /** The old commits, checksums and checkpoints that this run deleted. */
    public long logFilesDeleted() {
        return counts.logFilesDeleted();
    }

    /**
     * The places in the table's folder that may still hold values. It is empty if the erasure is finished. Copies
     * outside the folder, such as clones and backups, are not covered.
     */
    public List<Remainder> remaining() {
        return counts.remaining();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
