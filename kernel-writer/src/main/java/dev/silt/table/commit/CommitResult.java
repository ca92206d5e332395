package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;

/** The end of a transaction. It is no record, because an enum inside one that Javadoc leaves out crashes that of Java 17. */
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

    /** The version that it made, or else the one that showed that it had nothing to commit. */
    public TableState state() {
        return state;
    }

    /** How often the operation was planned. */
    public int plans() {
        return plans;
    }

    /** How often a commit was checked against the newest version, over all plans. */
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
