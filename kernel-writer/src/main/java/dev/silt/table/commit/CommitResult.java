package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;

/**
 * The result of a transaction. It is not a record, because Java 17's Javadoc crashes on an enum nested in a record that
 * is excluded from the documentation.
 */
@Internal
public final class CommitResult {
    private final TableState state;
    private final Status status;
    private final int plans;
    private final int attempts;

    public enum Status {
        COMMITTED,
        /** The operation changes nothing. */
        UNCHANGED,
        /** The table had the transaction's application versions already. */
        SKIPPED
    }

    CommitResult(TableState state, Status status, int plans, int attempts) {
        this.state = state;
        this.status = status;
        this.plans = plans;
        this.attempts = attempts;
    }

    /** The committed version, or else the snapshot on which there turned out to be nothing to commit. */
    public TableState state() {
        return state;
    }

    /** How many times the operation was planned. */
    public int plans() {
        return plans;
    }

    /** How many times a commit was checked against the newest version, over all plans. */
    public int attempts() {
        return attempts;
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
