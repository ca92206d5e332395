package dev.silt.table.commit;

import dev.silt.columnar.Errors;
import dev.silt.columnar.Internal;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.expression.Expression;
import dev.silt.table.commit.CommitResult.Status;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link Operation} and makes at most one commit. Every change to a table goes through here.
 *
 * <p>The transaction asks the operation for a plan on a snapshot, and commits that plan on top of the latest version if
 * {@link ConflictRules} allows. After a conflict it asks for a new plan, up to a limit. It also checks the caller's
 * conditions and cancellation. Closing it deletes the operation's files that are certainly in no commit. Not
 * thread-safe.
 */
@Internal
public final class Transaction implements AutoCloseable {
    private static final int MOST_PLANS = 1000;

    private final TableLog log;
    private final Control control;
    private final TransactionOptions options;
    private final UncommittedFiles staged;
    private final CommitReporter reporter;
    private final List<ReadSet> readSets = new ArrayList<>();
    private int plans;

    /** The version that this transaction has made, or -1. */
    private long committedVersion = -1;

    private int attempts;

    public Transaction(TableLog log, Control control, TransactionOptions options) {
        this.log = log;
        this.control = control;
        this.options = options;
        this.staged = new UncommittedFiles(log);
        this.reporter = new CommitReporter(log);
    }

    /** A transaction with no conditions, which only an interrupt cancels. */
    public Transaction(TableLog log) {
        this(log, Control.NONE, new TransactionOptions());
    }

    /** Commits a plan that cannot be made again, so that any conflict is thrown. It never deletes a data file. */
    public static CommitResult commit(TableLog log, Commit commit) {
        try (Transaction transaction = new Transaction(log)) {
            return transaction.commit(commit);
        }
    }

    /** Ends the message of a failure with "Nothing was committed." where that is true. */
    public static SiltException explain(SiltException failure) {
        return failure instanceof UnknownOutcomeException ? failure : Errors.endWith(failure, "Nothing was committed.");
    }

    /**
     * The sentence that tells the user whether a failed operation has committed. Work after a commit should never
     * fail the operation, but if it does, the caller must not be told to repeat it.
     */
    public String consequence() {
        return committedVersion < 0
                ? "Nothing was committed."
                : "Version " + committedVersion + " is committed all the same, so do not repeat it.";
    }

    public TableLog log() {
        return log;
    }

    public Control control() {
        return control;
    }

    /** Where the operation registers each file that it writes. */
    public UncommittedFiles staged() {
        return staged;
    }

    /** Makes the commit conflict with any change since {@code snapshot} to the rows that may match {@code filter}. */
    public void derivedFrom(TableState snapshot, Expression filter) {
        readSets.add(new ReadSet(log, snapshot, filter));
    }

    /**
     * Checks the caller's conditions, and returns whether the table has this transaction's application versions
     * already. Each plan starts with this. An operation also calls it before it writes files, to spare that work.
     *
     * @param snapshot null if there is no table
     * @throws ConflictException if the table was replaced, an offset has moved, or rows have changed that the caller
     *     read
     */
    public boolean isRepeat(@Nullable TableState snapshot) {
        checkCancelled();
        if (snapshot != null
                && options.tableId != null
                && !options.tableId.equals(snapshot.metadata().id())) {
            throw ConflictException.ofReplacement(log.storage().location());
        }
        if (snapshot != null && options.applications.areReachedIn(snapshot)) {
            return true;
        }
        options.applications.requireOffsets(snapshot, log.storage().location());
        requireReadsUnchanged(snapshot);
        return false;
    }

    /**
     * Plans an operation on a snapshot and commits it, however many other writers there are.
     *
     * @throws ConflictException if another writer's change cannot be resolved by planning again
     * @throws UnknownOutcomeException if the commit may have taken effect; after any other exception it has not
     * @throws CancellationException if the operation was cancelled or ran out of time first
     */
    public CommitResult commit(TableState snapshot, Operation operation) {
        for (TableState base = snapshot; ; ) {
            if (isRepeat(base)) {
                return result(base, Status.SKIPPED);
            }
            Commit commit = operation.plan(base);
            if (commit == null) {
                return result(base, Status.UNCHANGED);
            }
            try {
                return commit(commit);
            } catch (ConflictException lost) {
                base = winner(lost, base, operation);
            }
        }
    }

    /** Commits version 0. If another writer creates the table first, it goes on with an operation on that table. */
    public CommitResult create(Commit creation, Operation otherwise) {
        try {
            isRepeat(null);
            return commit(creation);
        } catch (ConflictException lost) {
            return commit(winner(lost, null, otherwise), otherwise);
        }
    }

    @Override
    public void close() {
        reporter.closed(attempts);
        staged.close();
    }

    CommitReporter reporter() {
        return reporter;
    }

    /** Throws if the operation is cancelled, unless {@code attemptsDespiteCancellation} allows another attempt. */
    void checkCancelled() {
        (attempts < options.attemptsDespiteCancellation ? Control.NONE : control).check();
    }

    void countAttempt() {
        attempts++;
    }

    void requireReadsUnchanged(@Nullable TableState latest) {
        for (ReadSet rows : readSets) {
            rows.requireUnchanged(latest);
        }
    }

    CommitResult result(TableState state, Status status) {
        reporter.ended();
        return new CommitResult(state, status, plans, attempts);
    }

    /** Commits one plan. */
    private CommitResult commit(Commit commit) {
        plans++;
        options.applications.addTo(commit, log.storage().location());
        commit.readsEarlierSnapshot = !readSets.isEmpty();
        if (options.note != null) {
            commit.parameter("note", options.note);
        }
        if (commit.base != null && commit.isSkippedAsEmpty()) {
            return result(commit.base, Status.UNCHANGED);
        }
        // Stop tracking the files before the commit, so that no unforeseen failure can delete one that a version needs.
        List<String> files = staged.handOver(commit);
        try {
            reporter.proposing(commit);
            CommitResult result = new CommitAttempts(this, commit, files).run();
            if (result.committed()) {
                committedVersion = result.version();
            } else {
                staged.takeBack(files);
            }
            return result;
        } catch (UnknownOutcomeException e) {
            reporter.unknown(attempts);
            throw e;
        } catch (SiltException | CancellationException e) {
            staged.takeBack(files);
            throw e;
        }
    }

    /** The snapshot on which to plan again. Throws the conflict if that cannot resolve it. */
    private TableState winner(ConflictException lost, @Nullable TableState base, Operation operation) {
        reporter.conflicted();
        TableState winner = lost.latest();
        if (winner == null
                || winner == base
                || plans >= MOST_PLANS
                || !(isRepeat(winner) || operation.adaptTo(winner))) {
            throw lost;
        }
        return winner;
    }
}
