package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.write.WriteCounts;

/** The version and the row and file counts of a write. */
public final class WriteResult extends Result {
    private final WriteCounts counts;

    WriteResult(WriteCounts counts) {
        this.counts = counts;
    }

    /** The version that was committed, or the latest if the write was skipped or changed nothing. */
    public long version() {
        return counts.version();
    }

    /** Whether nothing was written because the table already had the {@link CommitBuilder#transaction} version. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The number of input rows that were written. */
    public long rows() {
        return counts.rows();
    }

    /** The number of existing rows that a replace-where copied because their files were rewritten. */
    public long rowsCopied() {
        return counts.rowsCopied();
    }

    /** The number of new data files. */
    public int filesAdded() {
        return counts.filesAdded();
    }

    /** The total size of the new data files, in bytes. */
    public long bytesAdded() {
        return counts.bytesAdded();
    }

    /** The number of data files that an overwrite removed. */
    public int filesRemoved() {
        return counts.filesRemoved();
    }

    /** The total size of the removed data files, in bytes. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
