package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.write.WriteCounts;

/** What a write did. */
public final class WriteResult extends Result {
    private final WriteCounts counts;

    WriteResult(WriteCounts counts) {
        this.counts = counts;
    }

    /** The version that it made, or the latest if it was skipped or had nothing to change. */
    public long version() {
        return counts.version();
    }

    /** Whether the table had the write's application version already, so that nothing was written. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The rows of the input. */
    public long rows() {
        return counts.rows();
    }

    /** The rows that replace-where kept from the files that it rewrote. */
    public long rowsCopied() {
        return counts.rowsCopied();
    }

    /** The new data files. */
    public int filesAdded() {
        return counts.filesAdded();
    }

    /** The size of the new data files. */
    public long bytesAdded() {
        return counts.bytesAdded();
    }

    /** The data files that an overwrite took out of the table. */
    public int filesRemoved() {
        return counts.filesRemoved();
    }

    /** The size of the removed files. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
