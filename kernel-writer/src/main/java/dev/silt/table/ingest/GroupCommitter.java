package dev.silt.table.ingest;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.write.RowsRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Commits the rows of many calls together, and leaves out the calls whose own rows are at fault. */
final class GroupCommitter {
    private final TableLog log;
    private final String tableId;
    private final Sink sink;
    private final BackgroundUpkeep upkeep;

    GroupCommitter(TableLog log, String tableId, Sink sink, BackgroundUpkeep upkeep) {
        this.log = log;
        this.tableId = tableId;
        this.sink = sink;
        this.upkeep = upkeep;
    }

    /** Reports each call's outcome, unless it throws: then the fault lies with the table or its store. */
    void commit(List<PendingRows> calls, Consumer<List<Outcome>> report) {
        List<Outcome> outcomes;
        try {
            outcomes = commitTogether(calls);
        } catch (SiltException failure) {
            if (!mayLieInTheRows(failure)) {
                throw failure;
            }
            int half = calls.size() / 2;
            if (half > 0) {
                commit(calls.subList(0, half), report);
                commit(calls.subList(half, calls.size()), report);
                return;
            }
            LoggerFactory.getLogger(Appender.class)
                    .warn("Rows for {} were refused: {}", log.storage().location(), failure.getMessage());
            outcomes = List.of(Outcome.failed(calls.get(0), Transaction.explain(failure)));
        }
        report.accept(outcomes);
    }

    private List<Outcome> commitTogether(List<PendingRows> calls) {
        TableState cached = sink.readsRows() ? null : log.recent();
        // The cached snapshot may be stale, so reload it before refusing a range of offsets.
        TableState base = cached != null && admit(calls, cached).refused.isEmpty() ? cached : log.latest();
        try (Transaction transaction = new Transaction(log, Control.NONE, new TransactionOptions().onlyTable(tableId));
                Resources resources = log.resources().get();
                Group group = new Group(calls, transaction, resources)) {
            return group.outcomes(transaction.commit(base, group).version());
        }
    }

    private Admission admit(List<PendingRows> calls, TableState snapshot) {
        return new Admission(calls, snapshot, log.storage().location());
    }

    /** The calls of one commit. If a winner moves an offset or changes the schema, it stores those that still can be. */
    private final class Group implements Operation, AutoCloseable {
        private final List<PendingRows> calls;
        private final Transaction transaction;
        private final Resources resources;
        private @Nullable Admission admission;
        private Sink.@Nullable Storing storing;

        Group(List<PendingRows> calls, Transaction transaction, Resources resources) {
            this.calls = calls;
            this.transaction = transaction;
            this.resources = resources;
        }

        @Override
        public Commit plan(TableState snapshot) {
            sink.checkTable(snapshot);
            Admission earlier = admission;
            admission = admit(calls, snapshot);
            if (storing == null
                    || earlier == null
                    || !earlier.admitted.equals(admission.admitted)
                    || !storing.adaptTo(snapshot)) {
                close();
                storing = sink.start(joined(admission.admitted, snapshot.metadata()), snapshot, transaction, resources);
            }
            return admission.addOffsets(storing.plan(snapshot).upkeep(upkeep));
        }

        List<Outcome> outcomes(long version) {
            List<Outcome> outcomes = new ArrayList<>(Objects.requireNonNull(admission).refused);
            admission.admitted.forEach(call -> outcomes.add(new Outcome(call, version, null)));
            return outcomes;
        }

        @Override
        public void close() {
            if (storing != null) {
                storing.close();
                storing = null;
            }
        }
    }

    /** The rows in order, with small batches joined, since the writer pays for each. */
    private static List<Batch> joined(List<PendingRows> calls, TableMetadata metadata) {
        List<Batch> joined = new ArrayList<>();
        List<Batch> run = new ArrayList<>();
        JoinedSize size = new JoinedSize();
        for (PendingRows call : calls) {
            for (Batch batch : call.batchesFor(metadata)) {
                Slice rows = Slice.of(batch.asStruct());
                if (size.bytes() + size.growth(rows) > Batch.TARGET_BYTES / 16) {
                    endRun(run, joined);
                    size = new JoinedSize();
                }
                if (batch.size() > 0) {
                    run.add(batch);
                    size.add(rows);
                }
            }
        }
        endRun(run, joined);
        return joined;
    }

    private static void endRun(List<Batch> run, List<Batch> joined) {
        if (!run.isEmpty()) {
            joined.add(run.size() == 1 ? run.get(0) : Concat.batches(run.get(0).schema(), run));
            run.clear();
        }
    }

    private static boolean mayLieInTheRows(SiltException failure) {
        return failure instanceof BadRowException
                || failure instanceof EvaluationException
                || failure instanceof RowsRefusedException;
    }
}
