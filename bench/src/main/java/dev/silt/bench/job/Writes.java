package dev.silt.bench.job;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes of rows that the engine holds or makes, each to a new table. */
final class Writes {
    /** The table that {@link #append} leaves. */
    static final String APPENDED = "appended";

    static final int SOAK_TIMES = 10;

    private Writes() {}

    static List<Result> append(Trial trial) throws IOException {
        Peer worker = trial.holding("load", trial.rows());
        Path table = trial.path(APPENDED);
        List<Double> seconds =
                trial.time(table, target -> worker.call("append", target).seconds());
        return List.of(trial.result("Append", seconds, checkedFiles(trial, table, trial.rows())));
    }

    /** The append again, with each feature that might slow it. */
    static List<Result> withFeatures(Trial trial) throws IOException {
        Peer worker = trial.holding("load", trial.rows());
        Path table = trial.path("features");
        List<Result> results = new ArrayList<>();
        for (List<String> feature : List.of(
                List.of("column mapping", "delta.columnMapping.mode=name"),
                List.of(
                        "constraints",
                        "delta.constraints.warm=temperature > -100;delta.constraints.known=status IN ('ok', 'warning', 'error', 'offline')"),
                List.of("the change data feed", "delta.enableChangeDataFeed=true"),
                List.of("no feature", "delta.appendOnly=false"))) {
            List<Double> seconds = trial.time(
                    table,
                    target -> worker.call("append-with", target, feature.get(1)).seconds());
            results.add(trial.result("Append with " + feature.get(0), seconds, trial.dataFiles(table)));
            long rows = DeltaTable.open(table).snapshot().scan().count();
            if (rows != trial.rows()) {
                throw new IllegalStateException("The table has " + rows + " rows, not " + trial.rows() + ".");
            }
        }
        return results;
    }

    static List<Result> records(Trial trial) throws IOException {
        Peer worker = trial.holding("load-records", trial.rows());
        Path table = trial.path("records");
        List<Double> seconds = trial.time(
                table, target -> worker.call("append-records", target).seconds());
        return List.of(trial.result("Append records", seconds, checkedFiles(trial, table, trial.rows())));
    }

    static List<Result> sorted(Trial trial) throws IOException {
        Peer worker = trial.holding("load", trial.rows());
        Path table = trial.path("sorted");
        List<Double> seconds = trial.time(table, target -> sortedWrite(worker, trial.shape(), target));
        return List.of(trial.result("Sorted write", seconds, sortedFiles(trial, table, trial.rows())));
    }

    /** A sorted write of far more rows than the heap holds. Its time includes making them. */
    static List<Result> soak(Trial trial) throws IOException {
        long rows = SOAK_TIMES * trial.rows();
        Peer worker = trial.start("-Xmx256m");
        worker.call("stream", trial.shape(), rows);
        Path table = trial.path("sort-soak");
        List<Double> seconds = List.of(sortedWrite(worker, trial.shape(), table));
        String name = "Sorted write of " + rows + " streamed rows in a 256 MiB heap";
        return List.of(trial.result(name, seconds, sortedFiles(trial, table, rows)));
    }

    /** The table's files, which must hold the shape's rows. */
    static List<Path> checkedFiles(Trial trial, Path table, long rows) throws IOException {
        List<Path> files = trial.dataFiles(table);
        trial.checker().requireRows(files, trial.inputs().query(rows));
        return files;
    }

    private static List<Path> sortedFiles(Trial trial, Path table, long rows) throws IOException {
        List<Path> files = checkedFiles(trial, table, rows);
        trial.checker().requireOrder(files, trial.shape().sortColumns());
        return files;
    }

    private static double sortedWrite(Peer worker, Shape shape, Path table) {
        return worker.call("sorted-write", table, shape.partitionColumn(), String.join(",", shape.sortColumns()))
                .seconds();
    }
}
