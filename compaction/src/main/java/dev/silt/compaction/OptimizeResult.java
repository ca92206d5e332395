package dev.silt.compaction;

import dev.silt.table.model.Result;
import java.io.Serializable;

/** What a compaction or a Z-order did. After a dry run, it counts the files that would be replaced. */
public final class OptimizeResult extends Result implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Counts counts;

    record Counts(
            long version,
            int commits,
            long partitions,
            long filesRemoved,
            long bytesRemoved,
            long filesAdded,
            long bytesAdded,
            int binsLost,
            boolean finished)
            implements Serializable {}

    OptimizeResult(Counts counts) {
        this.counts = counts;
    }

    /** The last version that it committed, or the one that it planned with if it committed none. */
    public long version() {
        return counts.version();
    }

    /** The commits that it made. */
    public int commits() {
        return counts.commits();
    }

    /** The partitions in which files were replaced. */
    public long partitions() {
        return counts.partitions();
    }

    /** The files that were replaced. */
    public long filesRemoved() {
        return counts.filesRemoved();
    }

    /** The size of the replaced files. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    /** The new files. */
    public long filesAdded() {
        return counts.filesAdded();
    }

    /** The size of the new files. */
    public long bytesAdded() {
        return counts.bytesAdded();
    }

    /**
     * The number of bins that were rewritten but not committed, because another writer changed one of their files or
     * the schema first. A bin is a group of files from one partition that are rewritten together.
     */
    public int binsLost() {
        return counts.binsLost();
    }

    /** False if the time limit ended the work early. */
    public boolean finished() {
        return counts.finished();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
