package dev.silt.table.commitstore;

import java.io.IOException;
import java.util.Map;

/**
 * Decides which commit wins each version of one table. By default the file system does, with a put-if-absent. A catalog
 * that manages a table's commits implements this interface, and is passed to {@code DeltaTable.open}.
 *
 * <p>Silt does the rest: it checks conflicts, stages commits, reads those that are not published yet, publishes them in
 * order, and finds out who won a version after a lost reply. Many threads may call a store at once.
 */
public interface CommitStore {
    /** A store's answer to a proposed commit. */
    enum Outcome {
        /** The commit is now this version. */
        WON,
        /** The version has a commit already. Silt reads it, since it may be an earlier try of the same one. */
        TAKEN,
        /**
         * The store takes no commit for now, as when too many are unpublished. Silt publishes those and tries again.
         */
        BUSY
    }

    /** The kinds of maintenance that a catalog can allow or forbid. Checkpoints and checksums are always allowed. */
    enum Maintenance {
        /** Compaction, auto-compaction, Z-order and clustering. */
        OPTIMIZE,
        /** Deleting data files that no retained version needs. */
        VACUUM,
        /** Deleting expired commits and checkpoints. */
        LOG_CLEANUP
    }

    /**
     * The latest version, with the commits that are not in {@code _delta_log} yet. It must include every commit that
     * has won before the call. Silt ignores files in the log that are newer.
     *
     * @throws IOException if the store cannot be reached
     */
    LatestCommits latest() throws IOException;

    /**
     * Atomically accepts a commit as its version, unless that version is taken. A catalog typically calls
     * {@link ProposedCommit#stage} and ratifies the staged file.
     *
     * @throws CommitRefusedException if it is certain that this call did not take effect and never will
     * @throws IOException if the outcome is unknown. Silt treats every other exception the same way: it proposes the
     *     same commit again, and keeps the data files until it knows the outcome.
     */
    Outcome commit(ProposedCommit commit) throws IOException;

    /**
     * Called once all versions up to this one are published in {@code _delta_log}, so that {@link #latest} need not
     * list them any more.
     *
     * @throws IOException if the store cannot be reached, which does not fail the commit
     */
    default void published(long version) throws IOException {}

    /**
     * The properties that a new table must have, which Silt adds to its version 0. One such as
     * {@code delta.feature.v2Checkpoint} with the value {@code supported} asks for a table feature. The default is
     * none.
     */
    default Map<String, String> requiredProperties() {
        return Map.of();
    }

    /**
     * Whether Silt may run this maintenance on the table. The default is false, since Delta's protocol forbids it
     * unless the catalog allows it.
     */
    default boolean allows(Maintenance maintenance) {
        return false;
    }
}
