package dev.silt.table.log;

import dev.silt.table.storage.Storage;

/**
 * Spaces checkpoints out as they grow, so that a commit's share of their cost stays level. Their size is not known from
 * the live files: in a table that is fed and compacted all day, nearly all rows are tombstones.
 */
final class CheckpointSpacing {
    private static final int ROWS_PER_COMMIT = 50;
    /** Readers replay the commits since the last checkpoint. */
    private static final int MOST_COMMITS = 1000;

    private CheckpointSpacing() {}

    static boolean isTooSoon(TableState state, Storage storage) {
        if (state.metadata().properties().fixesCheckpointInterval()) {
            return false;
        }
        LastCheckpoint last = LastCheckpoint.find(storage);
        return last != null
                && Math.abs(state.version() - last.version()) < Math.min(MOST_COMMITS, last.size() / ROWS_PER_COMMIT);
    }
}
