package dev.silt.bench.job;

import dev.silt.bench.shape.Edits;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.SmallFiles;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Upserts and deletes in a table of 1,000 small files, by rewriting files and with deletion vectors. */
final class Changes {
    static final String DELETE_FROM_EVERY_FILE = "Delete from every file";

    private static final long PURGED_BYTES = 128 << 20;

    /** A worker's request with the argument that follows the table, and a DuckDB query for the rows that it leaves. */
    private record Change(String name, String request, String argument, String expected) {}

    private Changes() {}

    static List<Result> upsert(Trial trial) throws IOException {
        return List.of(measureUpsert(trial, false));
    }

    static List<Result> delete(Trial trial) throws IOException {
        return measureDeletes(trial, false);
    }

    static List<Result> withDeletionVectors(Trial trial) throws IOException {
        List<Result> results = new ArrayList<>(List.of(measureUpsert(trial, true)));
        results.addAll(measureDeletes(trial, true));
        return results;
    }

    /** An upsert of as many rows as the table has, which is far more than the heap holds. Its time includes making them. */
    static List<Result> soak(Trial trial) throws IOException {
        Path table = trial.path("merge-soak");
        SmallFiles.copy(trial.inputs().smallFiles(trial.rows()), table);
        Peer worker = trial.start("-Xmx256m");
        worker.call("stream", trial.shape(), trial.rows());
        Peer.Reply reply = worker.call("upsert", table, "event_id");
        if (!reply.value().equals(trial.rows())) {
            throw new IllegalStateException("The merge updated " + reply.value() + " rows of " + trial.rows() + ".");
        }
        String name = "Upsert " + trial.rows() + " streamed rows in a 256 MiB heap";
        return List.of(trial.result(name, List.of(reply.seconds()), Writes.checkedFiles(trial, table, trial.rows())));
    }

    private static Result measureUpsert(Trial trial, boolean vectors) throws IOException {
        Peer worker = trial.start();
        worker.call(
                trial.engine() == Engine.SILT ? "load-parquet" : "load",
                trial.inputs().changes(trial.rows()));
        String expected = trial.inputs().queryAfterUpsert(trial.rows());
        return measure(
                trial,
                worker,
                new Change("Upsert", "upsert", trial.shape().edits().key(), expected),
                vectors);
    }

    private static List<Result> measureDeletes(Trial trial, boolean vectors) throws IOException {
        Peer worker = trial.start();
        Edits edits = trial.shape().edits();
        return List.of(
                measure(trial, worker, deletion(trial, DELETE_FROM_EVERY_FILE, edits.inEveryFile()), vectors),
                measure(trial, worker, deletion(trial, "Delete from a few files", edits.inFewFiles()), vectors));
    }

    private static Change deletion(Trial trial, String name, String condition) throws IOException {
        return new Change(name, "delete", condition, trial.inputs().queryAfterDelete(trial.rows(), condition));
    }

    private static Result measure(Trial trial, Peer worker, Change change, boolean vectors) throws IOException {
        String name = change.name() + (vectors ? " with deletion vectors" : "");
        Path table = trial.path(name.replaceAll("\\W", ""));
        List<Double> seconds = trial.time(table, target -> {
            SmallFiles.copy(trial.inputs().smallFiles(trial.rows()), target);
            if (vectors) {
                DeltaTable.open(target).setProperties(Map.of("delta.enableDeletionVectors", "true"));
            }
            return worker.call(change.request(), target, change.argument()).seconds();
        });
        Result result = trial.result(name, seconds, trial.dataFiles(table));
        if (vectors) {
            // The checker reads bare files, so the vectors are applied to them first.
            worker.call("optimize", table, PURGED_BYTES, "");
        }
        trial.checker().requireRows(trial.dataFiles(table), change.expected());
        return result;
    }
}
