package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.change.ChangeCounts;

/** What a merge, update or delete did. */
public final class ChangeResult extends Result {
    private final ChangeCounts counts;

    ChangeResult(ChangeCounts counts) {
        this.counts = counts;
    }

    /** The version that it made, or the one that it read if it was skipped or had nothing to change. */
    public long version() {
        return counts.version();
    }

    /** Whether the table had its application version already, so that nothing was written. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The rows of a merge's source. */
    public long sourceRows() {
        return counts.sourceRows();
    }

    /** The rows that a merge inserted. */
    public long rowsInserted() {
        return counts.rowsInserted();
    }

    /** The rows that got new values. */
    public long rowsUpdated() {
        return counts.rowsUpdated();
    }

    /** The rows that were deleted. */
    public long rowsDeleted() {
        return counts.rowsDeleted();
    }

    /** The unchanged rows of the files that it rewrote. */
    public long rowsCopied() {
        return counts.rowsCopied();
    }

    /** The files in which it looked for rows to change. */
    public int filesRead() {
        return counts.filesRead();
    }

    /** The new data files. */
    public int filesAdded() {
        return counts.filesAdded();
    }

    /** The size of the new data files. */
    public long bytesAdded() {
        return counts.bytesAdded();
    }

    /** The data files that it took out of the table. */
    public int filesRemoved() {
        return counts.filesRemoved();
    }

    /** The size of the removed files. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    /** The files that it gave a new deletion vector. */
    public int filesMarked() {
        return counts.filesMarked();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
