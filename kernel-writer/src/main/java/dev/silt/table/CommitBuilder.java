package dev.silt.table;

import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.masks.MaskedErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;

/**
 * The options of every operation that makes a single commit: idempotence, source offsets and read dependencies. They
 * are checked again on each attempt, against the version that the commit would follow.
 *
 * @param <B> the builder itself
 */
public abstract class CommitBuilder<B extends CommitBuilder<B>> extends OperationBuilder<B> {
    private final TransactionOptions options = new TransactionOptions();
    private final List<Scan> reads = new ArrayList<>();

    /** For Silt's own builders. */
    protected CommitBuilder() {}

    /**
     * Makes the operation idempotent, with Delta's {@code txn} action: it is skipped if the application has already
     * committed this version or a later one.
     *
     * <p>Call it once for each application. All are stored in the same commit. The operation is skipped if the table
     * has reached all of them, and throws {@link InvalidCallException} if it has reached only some.
     *
     * @throws InvalidCallException if the application id is empty
     */
    public final B transaction(String applicationId, long version) {
        options.application(applicationId, version);
        return self();
    }

    /**
     * Stores the end of a range as a source's offset in the same commit, even if no row changes. Call it once for each
     * source, and read an offset with {@link Snapshot#applicationVersion}.
     *
     * <p>This is a compare-and-set: the operation throws {@link ConflictException} unless the stored offset is the
     * start of the range. A source that the table does not know is at 0. The operation throws
     * {@link InvalidCallException} if the table sets {@code delta.setTransactionRetentionDuration}, which would let
     * offsets expire.
     *
     * @throws InvalidCallException if an earlier range of the same source does not end where this one starts
     */
    public final B offsets(OffsetRange range) {
        options.offsets(range.source(), range.from(), range.to());
        return self();
    }

    /**
     * Declares that the operation was computed from a snapshot of the same table, for a safe read-modify-write. The
     * operation then throws {@link ConflictException} if any row has been added, changed or deleted since that
     * snapshot, or the schema or partitioning has changed. A compaction does not conflict.
     */
    public final B derivedFrom(Snapshot snapshot) {
        return derivedFrom(snapshot.scan());
    }

    /**
     * As {@link #derivedFrom(Snapshot)}, but it conflicts only with changes to files that may hold rows for the scan's
     * filter, as far as partitions and statistics tell. The operation throws {@link InvalidCallException} for a scan of
     * another table.
     */
    public final B derivedFrom(Scan scan) {
        reads.add(scan);
        return self();
    }

    /** Records why the commit was made. The table's history shows the text as the operation parameter {@code note}. */
    public final B note(String text) {
        options.note(text);
        return self();
    }

    /** The columns that the operation asks to mask. */
    Set<String> maskedColumns() {
        return Set.of();
    }

    /** Refuses a write or merge that is derived from rows which an expression mask would mask a second time. */
    final void refuseMaskingTwice() {
        reads.forEach(Scan::refuseMaskingTwice);
    }

    /** Runs an operation in a transaction, and adds to any failure's message whether a version was committed. */
    final <R> R run(String name, DeltaTable table, BiFunction<Transaction, Resources, R> operation) {
        Control control = start(name, table.log());
        Transaction transaction = new Transaction(table.log(), control, options);
        try (transaction;
                Resources resources = table.context().resources(control::isStopped)) {
            for (Scan scan : reads) {
                if (!scan.addTo(transaction)) {
                    throw new InvalidCallException("derivedFrom was given a snapshot of another table than " + table
                            + ". A commit can depend only on its own table.");
                }
            }
            return CurrentOperation.run(resources.workers(), () -> operation.apply(transaction, resources));
        } catch (SiltException e) {
            SiltException failure = MaskedErrors.hide(e, table.log().recent(), maskedColumns());
            throw failure instanceof UnknownOutcomeException
                    ? failure
                    : Errors.endWith(failure, transaction.consequence());
        } catch (CancellationException e) {
            throw control.explain(e, transaction.consequence());
        }
    }
}
