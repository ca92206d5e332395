package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;

/**
 * The end of a transaction.
 *
 * @param state the version that it made, or else the one that showed that it had nothing to commit
 * @param plans how often the operation was planned
 * @param attempts how often a commit was checked against the newest version, over all plans
 */
@Internal
public record CommitResult(TableState state, Status status, int plans, int attempts) {
    public enum Status {
        COMMITTED,
        /** The operation changes nothing. */
        UNCHANGED,
        /** The table had the transaction's application versions already. */
        SKIPPED
    }

    public long version() {
        return state.version();
    }

    public boolean committed() {
        return status == Status.COMMITTED;
    }

    public boolean skipped() {
        return status == Status.SKIPPED;
    }
}
