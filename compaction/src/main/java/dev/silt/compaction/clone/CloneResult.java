package dev.silt.compaction.clone;

import dev.silt.table.model.Result;

/** What a clone did. */
public final class CloneResult extends Result {
    private final Counts counts;

    record Counts(
            long version,
            long sourceVersion,
            boolean committed,
            long filesCopied,
            long bytesCopied,
            long filesRemoved,
            long files,
            long bytes) {}

    CloneResult(Counts counts) {
        this.counts = counts;
    }

    /** The target's version afterwards. */
    public long version() {
        return counts.version();
    }

    /** The version of the source that was copied. */
    public long sourceVersion() {
        return counts.sourceVersion();
    }

    /** False if the target was up to date, or had the clone's application version already. */
    public boolean committed() {
        return counts.committed();
    }

    /** The files that this run copied, those of deletion vectors and deleted keys included. */
    public long filesCopied() {
        return counts.filesCopied();
    }

    /** The size of the files that this run copied. */
    public long bytesCopied() {
        return counts.bytesCopied();
    }

    /** The data files that left the target, or got another deletion vector there. */
    public long filesRemoved() {
        return counts.filesRemoved();
    }

    /** The target's data files afterwards. */
    public long files() {
        return counts.files();
    }

    /** The target's size afterwards. */
    public long bytes() {
        return counts.bytes();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
