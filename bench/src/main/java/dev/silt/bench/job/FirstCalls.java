package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Host;
import dev.silt.bench.trial.NewProcesses;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The first write of a program that embeds an engine, in a default JVM and in one of a Lambda function's size. */
final class FirstCalls {
    // Rows that a program holds must leave room in its heap.
    private static final double SHARE_OF_RECORDS = 0.3;
    private static final double SHARE_HELD_IN_LAMBDA = 0.05;

    @FunctionalInterface
    private interface Write {
        double seconds(NewProcesses processes, long rows, Path table) throws IOException;
    }

    private FirstCalls() {}

    static List<Result> records(Trial trial) throws IOException {
        Write write = (processes, rows, table) -> processes.afterLoading("load-records", rows, "append-records", table);
        return onEachHost(trial, "From records", SHARE_OF_RECORDS, SHARE_HELD_IN_LAMBDA, write);
    }

    static List<Result> batches(Trial trial) throws IOException {
        Write write = (processes, rows, table) -> processes.afterLoading("load", rows, "append", table);
        return onEachHost(trial, "From batches", 1, SHARE_HELD_IN_LAMBDA, write);
    }

    static List<Result> file(Trial trial) throws IOException {
        return onEachHost(trial, "From a Parquet file", 1, 1, (processes, rows, table) -> {
            Path file = trial.inputs().parquet(rows);
            return trial.engine() == Engine.SILT
                    ? processes.program("SiltFileWrite", List.of(table, file))
                    : processes.peer(List.of("write-file", table, file));
        });
    }

    private static List<Result> onEachHost(Trial trial, String name, double share, double shareInLambda, Write write)
            throws IOException {
        return List.of(
                measure(trial, name, Host.DEFAULT, share, write),
                measure(trial, name + ", Lambda-sized", Host.LAMBDA, shareInLambda, write));
    }

    private static Result measure(Trial trial, String name, Host host, double share, Write write) throws IOException {
        long rows = trial.shape().rows(trial.scale() * share);
        Path table = trial.path("first-call");
        try (NewProcesses processes = new NewProcesses(trial, host)) {
            List<Double> seconds = trial.timeCold(table, target -> write.seconds(processes, rows, target));
            return processes.result(name, seconds, Writes.checkedFiles(trial, table, rows));
        }
    }
}
