package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;
import org.jspecify.annotations.Nullable;

/** What a {@link Transaction} asks of a write, a merge, a compaction or any other change to a table. */
@Internal
@FunctionalInterface
public interface Operation {
    /**
     * Plans the operation on a snapshot: what to commit, and what was read to decide that. After a conflict it is
     * called again with the newer snapshot, and should reuse the finished work that is still valid.
     *
     * @return a commit on the snapshot, or null if there is nothing left to do
     */
    @Nullable
    Commit plan(TableState snapshot);

    /**
     * Called after a conflict and before the next {@link #plan}, to adapt the finished work to the newer snapshot.
     *
     * @return false if that is impossible, in which case the conflict is thrown to the caller
     */
    default boolean adaptTo(TableState winner) {
        return true;
    }
}
