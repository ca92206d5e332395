package dev.silt.compaction.restore;

import dev.silt.table.model.Result;

/** What a restore did. A file whose deletion vector changes counts as both removed and restored. */
public final class RestoreResult extends Result {
    private final Counts counts;

    record Counts(
            long version,
            long restoredVersion,
            long filesRestored,
            long bytesRestored,
            long filesRemoved,
            long bytesRemoved,
            long files,
            long bytes,
            boolean skipped) {}

    RestoreResult(Counts counts) {
        this.counts = counts;
    }

    /** The version that the restore made, or the latest if that is the one that was asked for. */
    public long version() {
        return counts.version();
    }

    /** The version that the table now equals. */
    public long restoredVersion() {
        return counts.restoredVersion();
    }

    /** The files that came back. */
    public long filesRestored() {
        return counts.filesRestored();
    }

    /** The size of the files that came back. */
    public long bytesRestored() {
        return counts.bytesRestored();
    }

    /** The files that left the table. */
    public long filesRemoved() {
        return counts.filesRemoved();
    }

    /** The size of the files that left the table. */
    public long bytesRemoved() {
        return counts.bytesRemoved();
    }

    /** The table's files afterwards. */
    public long files() {
        return counts.files();
    }

    /** The table's size afterwards. */
    public long bytes() {
        return counts.bytes();
    }

    /** Whether the table had the restore's application version already, so that nothing was restored. */
    public boolean skipped() {
        return counts.skipped();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
