package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.change.ChangeCounts;

/** The version and the row and file counts of a merge, update or delete. */
public final class ChangeResult extends Result {
    private final ChangeCounts counts;

    ChangeResult(ChangeCounts counts) {
        this.counts = counts;
    }

    /** The version that was committed, or the one that was read if the operation was skipped or changed nothing. */
    public long version() {
        return counts.version();
    }

    /** Whether nothing was written because the table already had the {@link CommitBuilder#transaction} version. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The number of rows in a merge's source. */
    public long sourceRows() {
        return counts.sourceRows();
    }

    /** The number of rows that a merge inserted. */
    public long rowsInserted() {
        return counts.rowsInserted();
    }

    /** The number of rows that were updated. */
    public long rowsUpdated() {
        return counts.rowsUpdated();
    }

    /** The number of rows that were deleted. */
    public long rowsDeleted() {
        return counts.rowsDeleted();
    }

    /** The number of unchanged rows that were copied because their files were rewritten. */
    public long rowsCopied() {
        return counts.rowsCopied();
    }

    /** The number of data files that were searched for rows to change. */
    public int filesRead() {
        return counts.filesRead();
    }

    /** The number of new data files. */
    public int filesAdded() {
        return counts.filesAdded();
    }

    /** The total size of the new data files, in bytes. */
    public long bytesAdded() {
        return counts.bytesAdded();
    }

    /** The number of data files that were removed, not counting those that only got a deletion vector. */
    public int filesRemoved() {
        return counts.filesRemoved();
    }

    /** The total size of the removed data files, in bytes. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    /** The number of data files that got a new deletion vector instead of being rewritten. */
    public int filesMarked() {
        return counts.filesMarked();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
