package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.SmallFiles;
import dev.silt.bench.trial.Trial;
import dev.silt.bench.worker.DuckDb;
import dev.silt.peer.Peer;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Upserts and deletes in a table of 1,000 small files, by rewriting files and with deletion vectors. */
final class Changes {
    private static final long PURGED_BYTES = 128 << 20;

    private Changes() {}

    static List<Result> upsert(Trial trial) throws IOException {
        Path changes = trial.inputs().changes(trial.rows());
        String source = "FROM read_parquet(" + DuckDb.quote(changes) + ")";
        String expected = "FROM (" + trial.inputs().query(trial.rows()) + ") ANTI JOIN (" + source
                + ") USING (event_id) UNION ALL " + source;
        Peer worker = trial.start();
        worker.call(trial.engine() == Engine.SILT ? "load-parquet" : "load", changes);
        return bothWays(trial, worker, "Upsert 100,000 keys", "upsert", "event_id", expected);
    }

    static List<Result> delete(Trial trial) throws IOException {
        Peer worker = trial.start();
        String devices = IntStream.range(0, 100)
                .mapToObj(i -> "'dev_" + (i * 1000 + 42) + "'")
                .collect(Collectors.joining(", "));
        List<Result> results = new ArrayList<>(delete(trial, worker, "Delete one device", "device_id = 'dev_50042'"));
        results.addAll(delete(trial, worker, "Delete from every file", "device_id IN (" + devices + ")"));
        return results;
    }

    /** An upsert of as many rows as the table has, which is far more than the heap holds. Its time includes making them. */
    static List<Result> soak(Trial trial) throws IOException {
        Path table = trial.path("merge-soak");
        SmallFiles.copy(trial.inputs().smallFiles(trial.rows()), table);
        Peer worker = trial.start("-Xmx256m");
        worker.call("stream", trial.shape().name(), trial.rows());
        Peer.Reply reply = worker.call("upsert", table, "event_id");
        if (!reply.value().equals(trial.rows())) {
            throw new IllegalStateException("The merge updated " + reply.value() + " rows of " + trial.rows() + ".");
        }
        String name = "Upsert " + trial.rows() + " streamed rows in a 256 MiB heap";
        return List.of(trial.result(name, List.of(reply.seconds()), Writes.checkedFiles(trial, table, trial.rows())));
    }

    private static List<Result> delete(Trial trial, Peer worker, String name, String condition) throws IOException {
        return bothWays(
                trial,
                worker,
                name,
                "delete",
                condition,
                trial.inputs().query(trial.rows()) + " WHERE NOT " + condition);
    }

    private static List<Result> bothWays(
            Trial trial, Peer worker, String name, String request, String argument, String expected)
            throws IOException {
        List<Result> results = new ArrayList<>();
        for (boolean vectors : new boolean[] {false, true}) {
            String title = vectors ? name + " with deletion vectors" : name;
            if (vectors && trial.engine() == Engine.DELTA_RS) {
                Result plain = results.get(0);
                results.add(new Result(
                        title,
                        plain.seconds(),
                        plain.bytes(),
                        plain.peakBytes(),
                        "writes no vectors, so this is its rewrite"));
                continue;
            }
            Path table = trial.path(title.replaceAll("\\W", ""));
            List<Double> seconds = trial.time(table, target -> {
                SmallFiles.copy(trial.inputs().smallFiles(trial.rows()), target);
                if (vectors) {
                    DeltaTable.open(target).setProperties(Map.of("delta.enableDeletionVectors", "true"));
                }
                return worker.call(request, target, argument).seconds();
            });
            results.add(trial.result(title, seconds, trial.dataFiles(table)));
            if (vectors) {
                // The checker reads bare files, so the vectors are applied to them first.
                worker.call("optimize", table, PURGED_BYTES, "");
            }
            trial.checker().requireRows(trial.dataFiles(table), expected);
        }
        return results;
    }
}
