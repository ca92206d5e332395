package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;
import org.jspecify.annotations.Nullable;

/** What a {@link Transaction} asks of a write, a merge, a compaction or any other change to a table. */
@Internal
@FunctionalInterface
public interface Operation {
    /**
     * Says what the operation writes if it follows this snapshot, and what it read to decide that. After a conflict it is
     * called again with the winner's snapshot, and should keep the finished work that still holds.
     *
     * @return a commit on the snapshot, or null if there is nothing left to do
     */
    @Nullable
    Commit plan(TableState snapshot);

    /** Adapts the finished work to a winner, before it is planned again. If that is not possible, the conflict stands. */
    default boolean adaptTo(TableState winner) {
        return true;
    }
}
