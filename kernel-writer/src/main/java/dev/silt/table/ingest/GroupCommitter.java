package dev.silt.table.ingest;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.write.RowsRefusedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Commits the rows of many append calls together. If rows are refused, it bisects the calls to fail only those at
 * fault. After any other failure it keeps the calls, so that a retry can resume. One thread uses it at a time.
 */
final class GroupCommitter {
    private final TableLog log;
    private final String tableId;
    private final Sink sink;
    private final boolean mergeSchema;
    private final BackgroundUpkeep upkeep;
    /** The calls that have no outcome yet, in the groups in which they will be tried. */
    private final Deque<List<PendingRows>> groups = new ArrayDeque<>();
    /** The first group's commit, if it was sent and no answer came. */
    private @Nullable Unsettled unsettled;

    private record Unsettled(UnknownOutcomeException failure, OffsetCheck admission) {}

    GroupCommitter(TableLog log, String tableId, Sink sink, boolean mergeSchema, BackgroundUpkeep upkeep) {
        this.log = log;
        this.tableId = tableId;
        this.sink = sink;
        this.mergeSchema = mergeSchema;
        this.upkeep = upkeep;
    }

    void add(List<PendingRows> calls) {
        groups.add(calls);
    }

    boolean hasCalls() {
        return !groups.isEmpty();
    }

    /**
     * Returns the outcomes of the oldest calls, from at most one commit. If it throws, the fault is the table's or its
     * store's.
     */
    List<Outcome> commitNext() {
        List<Outcome> outcomes = settle();
        while (outcomes == null) {
            outcomes = commitOrHalve(groups.element());
        }
        groups.remove();
        return outcomes;
    }

    /** Whether {@link #commitNext} may succeed later after throwing this. */
    boolean isRetryableFailure(SiltException failure) {
        if (failure instanceof UnknownOutcomeException) {
            // With no cause, the store did answer but the log no longer shows what happened. Allow one settle() in that
            // case, since it may still find out.
            return failure.getCause() != null || (unsettled != null && failure.equals(unsettled.failure));
        }
        return failure instanceof StorageException storage && storage.isRetryable();
    }

    /**
     * Fails all calls that are left. Those of a commit that may be in the table get an exception that can settle it.
     */
    List<Outcome> abandon(RuntimeException notStored) {
        List<Outcome> outcomes = new ArrayList<>();
        if (unsettled != null) {
            outcomes.addAll(unsettled.admission.refused);
            for (PendingRows call : unsettled.admission.admitted) {
                outcomes.add(Outcome.failed(call, unsettled.failure));
            }
            groups.remove();
            unsettled = null;
        }
        groups.forEach(calls -> calls.forEach(call -> outcomes.add(Outcome.failed(call, notStored))));
        groups.clear();
        return outcomes;
    }

    /** The first group's outcomes if an earlier try has stored it, or null if it must be committed. */
    private @Nullable List<Outcome> settle() {
        Unsettled sent = unsettled;
        boolean stored = sent != null && sent.failure.settle();
        unsettled = null;
        return sent != null && stored ? sent.admission.outcomes(sent.failure.version()) : null;
    }

    /** Returns null if it has split the calls, to find those whose rows are refused. */
    private @Nullable List<Outcome> commitOrHalve(List<PendingRows> calls) {
        try {
            return commitTogether(calls);
        } catch (BadRowException | EvaluationException | RowsRefusedException failure) {
            int half = calls.size() / 2;
            if (half > 0) {
                groups.remove();
                groups.push(calls.subList(half, calls.size()));
                groups.push(calls.subList(0, half));
                return null;
            }
            LoggerFactory.getLogger(Appender.class)
                    .warn("Rows for {} were refused: {}", log.storage().location(), failure.getMessage());
            return List.of(Outcome.failed(calls.get(0), Transaction.explain(failure)));
        }
    }

    private List<Outcome> commitTogether(List<PendingRows> calls) {
        TableState cached = sink.readsRows() ? null : log.recent();
        // The cached snapshot may be stale, so reload it before refusing a range of offsets.
        TableState base = cached != null && admit(calls, cached).refused.isEmpty() ? cached : log.latest();
        List<Outcome> outcomes = null;
        try (Transaction transaction = new Transaction(log, Control.NONE, new TransactionOptions().onlyTable(tableId));
                Resources resources = log.resources().get();
                Group group = new Group(calls, transaction, resources)) {
            outcomes = group.commit(base);
        } catch (RuntimeException failure) {
            if (outcomes == null) {
                throw failure;
            }
            // The rows are in the table, and another try would store them twice.
            LoggerFactory.getLogger(Appender.class)
                    .warn(
                            "Could not clean up after a commit to {}.",
                            log.storage().location(),
                            failure);
        }
        return outcomes;
    }

    private OffsetCheck admit(List<PendingRows> calls, TableState snapshot) {
        return new OffsetCheck(calls, snapshot, log.storage().location());
    }

    /**
     * The operation for one group of calls. If a concurrent commit moves an offset or changes the schema, it plans
     * again with the calls that can still be stored.
     */
    private final class Group implements Operation, AutoCloseable {
        private final List<PendingRows> calls;
        private final Transaction transaction;
        private final Resources resources;
        private @Nullable OffsetCheck admission;
        private Sink.@Nullable Storing storing;

        Group(List<PendingRows> calls, Transaction transaction, Resources resources) {
            this.calls = calls;
            this.transaction = transaction;
            this.resources = resources;
        }

        @Override
        public Commit plan(TableState snapshot) {
            sink.checkTable(snapshot);
            OffsetCheck earlier = admission;
            admission = admit(calls, snapshot);
            if (storing == null
                    || earlier == null
                    || !earlier.admitted.equals(admission.admitted)
                    || !storing.adaptTo(snapshot)) {
                close();
                GroupRows rows = GroupRows.of(
                        admission.admitted,
                        snapshot,
                        sink,
                        mergeSchema,
                        log.storage().location());
                storing = sink.start(rows, snapshot, transaction, resources);
            }
            return admission.addOffsets(storing.plan(snapshot).upkeep(upkeep));
        }

        List<Outcome> commit(TableState base) {
            try {
                long version = transaction.commit(base, this).version();
                return Objects.requireNonNull(admission).outcomes(version);
            } catch (UnknownOutcomeException unknown) {
                unsettled = new Unsettled(unknown, Objects.requireNonNull(admission));
                throw unknown;
            }
        }

        @Override
        public void close() {
            if (storing != null) {
                storing.close();
                storing = null;
            }
        }
    }
}
