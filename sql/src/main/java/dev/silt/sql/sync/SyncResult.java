package dev.silt.sql.sync;

import dev.silt.table.model.Result;

/** What a run of a sync has committed. The commits of a competing run are not counted. */
public final class SyncResult extends Result {
    private final Counts counts;

    record Counts(
            long version, long sourceVersion, long commits, long rowsInserted, long rowsUpdated, long rowsDeleted) {}

    SyncResult(Counts counts) {
        this.counts = counts;
    }

    /** The latest version of the target that the run knows of, or -1 if it was stopped before there was one. */
    public long version() {
        return counts.version();
    }

    /** The version of the source whose rows the target has, or -1 if the run was stopped before the first copy. */
    public long sourceVersion() {
        return counts.sourceVersion();
    }

    /** The number of commits that the run made to the target. */
    public long commits() {
        return counts.commits();
    }

    /** The number of rows inserted, including those of a full copy. */
    public long rowsInserted() {
        return counts.rowsInserted();
    }

    /** The number of rows updated. */
    public long rowsUpdated() {
        return counts.rowsUpdated();
    }

    /** The number of rows deleted by key. Rows that a full copy replaces are not counted. */
    public long rowsDeleted() {
        return counts.rowsDeleted();
    }

    @Override
    protected Record values() {
        return counts;
    }

    SyncResult at(long version, long sourceVersion) {
        return new SyncResult(
                new Counts(version, sourceVersion, commits(), rowsInserted(), rowsUpdated(), rowsDeleted()));
    }

    SyncResult plus(SyncResult later) {
        return new SyncResult(new Counts(
                later.version(),
                later.sourceVersion(),
                commits() + later.commits(),
                rowsInserted() + later.rowsInserted(),
                rowsUpdated() + later.rowsUpdated(),
                rowsDeleted() + later.rowsDeleted()));
    }
}
