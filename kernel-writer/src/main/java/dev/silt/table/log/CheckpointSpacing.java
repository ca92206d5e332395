package dev.silt.table.log;

import dev.silt.table.storage.Storage;

/**
 * Makes checkpoints less frequent as they grow, so that their cost per commit stays constant. It goes by the row count
 * in {@code _last_checkpoint} and not by the live files, because in a table that is written and compacted all day
 * nearly all of a checkpoint's rows are tombstones.
 */
final class CheckpointSpacing {
    private static final int ROWS_PER_COMMIT = 50;
    /** The longest interval. It is limited because readers must replay every commit since the last checkpoint. */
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
