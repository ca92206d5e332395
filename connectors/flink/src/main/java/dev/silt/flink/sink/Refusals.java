package dev.silt.flink.sink;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.MissingFiles;
import java.util.List;

/**
 * The errors for cases in which the sink cannot continue without losing or repeating rows. Each says what the user can
 * do.
 */
record Refusals(String sink, String location) {
    private static final String START_ANEW = "give the sink a new name and restore with --allowNonRestoredState";

    SiltException diverged(Ledger ledger, String found) {
        return refusal("the table's version of the application \"" + ledger.appId() + "\" is " + found
                + ", but the job's state expects " + (ledger.committed() == Ledger.NONE ? "none" : ledger.committed())
                + ". The job was restored from an older savepoint or checkpoint than its last, or a second job runs from"
                + " the same one. Restore from the newest; or, to write the later rows a second time, " + START_ANEW
                + ".");
    }

    SiltException replaced() {
        return refusal("it is not the table that the job's state belongs to, which was deleted or replaced. To write to"
                + " this one, " + START_ANEW + ".");
    }

    SiltException expired(Ledger.Pending pending) {
        return refusal("checkpoint " + pending.checkpointId() + " is older than delta.setTransactionRetentionDuration,"
                + " so the table no longer says whether it was committed. If its history has that epochId, "
                + START_ANEW
                + "; if not, raise the property.");
    }

    SiltException missing(Ledger.Pending pending, List<String> paths) {
        return refusal(
                "checkpoint " + pending.checkpointId() + " was never committed, and " + MissingFiles.describe(paths)
                        + ". Vacuum deletes files that wait for longer than delta.deletedFileRetentionDuration. Put them back, or"
                        + " start a new job that reads the source from the table's last commit on.");
    }

    SiltException unfit(SiltException cause) {
        return (SiltException) refusal("its schema or constraints have changed, and the rows of a completed checkpoint"
                        + " no longer fit. " + cause.getMessage()
                        + " They are kept, and are committed once the change is undone.")
                .initCause(cause);
    }

    private SiltException refusal(String reason) {
        return new InvalidCallException("The sink \"" + sink + "\" cannot commit to " + location + ": " + reason);
    }
}
