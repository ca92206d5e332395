package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;

/**
 * Work that follows a commit, in the same call or in {@link BackgroundUpkeep}. Found through
 * {@link java.util.ServiceLoader}.
 */
@Internal
public interface CommitHook {
    /**
     * Called after every commit to a table that has auto-compaction on, including commits that a hook makes. An
     * exception is logged and does not fail the commit.
     *
     * @param state the entry's version, or in the background a later one
     */
    void afterCommit(TableLog log, LogEntry entry, TableState state);
}
