package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Host;
import dev.silt.bench.trial.NewProcesses;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.SmallFiles;
import dev.silt.bench.trial.TextFormat;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jobs that are one new process each, from files on disk to files on disk. Silt's is the {@code silt} command. */
final class FirstRuns {
    private static final long COMPACTED_BYTES = 256 << 20;
    private static final long ZORDERED_BYTES = 8 << 20;

    /** A subcommand or a peer's request, and the arguments that follow the table. */
    private record Call(String verb, List<Object> arguments) {
        static Call of(String verb, Object... arguments) {
            return new Call(verb, List.of(arguments));
        }

        List<Object> on(Path table) {
            List<Object> words = new ArrayList<>(List.of(verb, table));
            words.addAll(arguments);
            return words;
        }
    }

    private FirstRuns() {}

    static List<Result> parquet(Trial trial) throws IOException {
        Path file = trial.inputs().parquet(trial.rows());
        return run(trial, "Parquet", null, Call.of("write", file), Call.of("write-file", file), allRows(trial));
    }

    static List<Result> csv(Trial trial) throws IOException {
        return text(trial, TextFormat.CSV);
    }

    static List<Result> jsonLines(Trial trial) throws IOException {
        return text(trial, TextFormat.JSON_LINES);
    }

    /** The peers write one file in order of the partition column and the keys, which is their fastest way. */
    static List<Result> sorted(Trial trial) throws IOException {
        Path file = trial.inputs().parquet(trial.rows());
        String partition = trial.shape().partitionColumn();
        String keys = String.join(",", trial.shape().sortColumns());
        List<Result> results = run(
                trial,
                "Sorted write",
                null,
                Call.of("write", file, "--partition-by", partition, "--sort-by", keys),
                Call.of("sort-file", file, partition, keys),
                allRows(trial));
        trial.checker().requireOrder(trial.dataFiles(table(trial)), List.of(partition, keys));
        return results;
    }

    static List<Result> compact(Trial trial) throws IOException {
        return run(
                trial,
                "Compact",
                smallFiles(trial),
                Call.of("optimize", "--target-file-size", COMPACTED_BYTES),
                Call.of("optimize", COMPACTED_BYTES, ""),
                allRows(trial));
    }

    static List<Result> zOrder(Trial trial) throws IOException {
        String columns = String.join(",", trial.shape().edits().zOrderColumns());
        return run(
                trial,
                "Z-order",
                smallFiles(trial),
                Call.of("optimize", "--zorder-by", columns, "--target-file-size", ZORDERED_BYTES),
                Call.of("optimize", ZORDERED_BYTES, columns),
                allRows(trial));
    }

    static List<Result> upsert(Trial trial) throws IOException {
        Path changes = trial.inputs().changes(trial.rows());
        String key = trial.shape().edits().key();
        return run(
                trial,
                "Upsert",
                smallFiles(trial),
                Call.of("merge", changes, "--on", key),
                Call.of("upsert-file", changes, key),
                trial.inputs().queryAfterUpsert(trial.rows()));
    }

    static List<Result> delete(Trial trial) throws IOException {
        String condition = trial.shape().edits().inEveryFile();
        return run(
                trial,
                Changes.DELETE_FROM_EVERY_FILE,
                smallFiles(trial),
                Call.of("delete", "--where", condition),
                Call.of("delete", condition),
                trial.inputs().queryAfterDelete(trial.rows(), condition));
    }

    private static List<Result> text(Trial trial, TextFormat format) throws IOException {
        Path file = trial.inputs().text(trial.rows(), format);
        String expected = trial.inputs().textQuery(trial.rows(), format);
        return run(trial, format.title(), null, Call.of("write", file), Call.of("write-file", file), expected);
    }

    /** Each run starts from a copy of {@code original}, if there is one, and must leave the rows of {@code expected}. */
    private static List<Result> run(
            Trial trial, String name, @Nullable Path original, Call silt, Call peer, String expected)
            throws IOException {
        try (NewProcesses processes = new NewProcesses(trial, Host.DEFAULT)) {
            List<Double> seconds = trial.timeCold(table(trial), target -> {
                if (original != null) {
                    SmallFiles.copy(original, target);
                }
                return trial.engine() == Engine.SILT
                        ? processes.silt(silt.on(target))
                        : processes.peer(peer.on(target));
            });
            List<Path> files =
                    trial.dataFiles(original == null ? table(trial) : Maintenance.rewritten(trial, table(trial)));
            trial.checker().requireRows(files, expected);
            return List.of(processes.result(name, seconds, files));
        }
    }

    private static Path table(Trial trial) {
        return trial.path("first-run");
    }

    private static Path smallFiles(Trial trial) throws IOException {
        return trial.inputs().foreignSmallFiles(trial.rows());
    }

    private static String allRows(Trial trial) throws IOException {
        return trial.inputs().query(trial.rows());
    }
}
