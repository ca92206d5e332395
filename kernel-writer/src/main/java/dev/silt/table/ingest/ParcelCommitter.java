package dev.silt.table.ingest;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.CommitErrors;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.dml.StagedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.write.RowsRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Commits parcels together, and leaves out those that cannot be stored. */
final class ParcelCommitter {
    private final TableLog log;
    private final String tableId;
    private final Sink sink;
    private final BackgroundUpkeep upkeep;

    ParcelCommitter(TableLog log, String tableId, Sink sink, BackgroundUpkeep upkeep) {
        this.log = log;
        this.tableId = tableId;
        this.sink = sink;
        this.upkeep = upkeep;
    }

    /** Reports each parcel's outcome, unless it throws: then the fault lies with the table or its store. */
    void commit(List<Parcel> parcels, Consumer<List<Outcome>> report) {
        List<Outcome> outcomes;
        try {
            outcomes = commitTogether(parcels);
        } catch (SiltException failure) {
            if (!mayLieInTheRows(failure)) {
                throw failure;
            }
            int half = parcels.size() / 2;
            if (half > 0) {
                commit(parcels.subList(0, half), report);
                commit(parcels.subList(half, parcels.size()), report);
                return;
            }
            LoggerFactory.getLogger(Appender.class)
                    .warn("Rows for {} were refused: {}", log.storage().location(), failure.getMessage());
            outcomes = List.of(Outcome.failed(parcels.get(0), StagedFiles.explain(failure)));
        }
        report.accept(outcomes);
    }

    private List<Outcome> commitTogether(List<Parcel> parcels) {
        String location = log.storage().location();
        TableState base = Objects.requireNonNullElseGet(log.recent(), log::latest);
        while (true) {
            Admission admission = new Admission(parcels, base, location);
            if (!admission.refused.isEmpty()) {
                // Only the newest version has the last word.
                base = log.latest();
                admission = new Admission(parcels, base, location);
            }
            try {
                return store(admission, base);
            } catch (ConflictException lost) {
                base = CommitErrors.retryFrom(lost, base);
            }
        }
    }

    private List<Outcome> store(Admission admission, TableState base) {
        if (!base.metadata().id().equals(tableId)) {
            throw CommitErrors.ofReplacement(log.storage().location(), base);
        }
        sink.checkTable(base);
        List<Batch> rows = joined(admission.admitted, base.metadata());
        long version = rows.isEmpty() && !admission.movesOffsets()
                ? base.version()
                : sink.store(base, rows, commit -> admission.addOffsets(commit.upkeep(upkeep)));
        List<Outcome> outcomes = new ArrayList<>(admission.refused);
        admission.admitted.forEach(parcel -> outcomes.add(new Outcome(parcel, version, null)));
        return outcomes;
    }

    /** The rows in order, with small batches joined, since the writer pays for each. */
    private static List<Batch> joined(List<Parcel> parcels, TableMetadata metadata) {
        List<Batch> joined = new ArrayList<>();
        List<Batch> run = new ArrayList<>();
        long bytes = 0;
        for (Parcel parcel : parcels) {
            for (Batch batch : parcel.batchesFor(metadata)) {
                if (bytes + batch.bytes() > Batch.TARGET_BYTES / 16) {
                    endRun(run, joined);
                    bytes = 0;
                }
                if (batch.size() > 0) {
                    run.add(batch);
                    bytes += batch.bytes();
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
