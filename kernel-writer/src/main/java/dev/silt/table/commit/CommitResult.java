package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;

/**
 * The end of a commit.
 *
 * @param state the version that the commit made, or if it was skipped, a version that holds the earlier write
 * @param skipped the table had these application versions already, so the commit's files are not part of it
 */
@Internal
public record CommitResult(TableState state, boolean skipped) {
    public long version() {
        return state.version();
    }
}
