package dev.silt.bench.job;

import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.SmallFiles;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Compaction and Z-order of a table of 1,000 small files. */
final class Maintenance {
    private static final long COMPACTED_BYTES = 128 << 20;
    private static final long ZORDERED_BYTES = 4 << 20;

    private Maintenance() {}

    static List<Result> compact(Trial trial) throws IOException {
        return List.of(run(trial, trial.start(), "Compact", trial.rows(), List.of(), false));
    }

    static List<Result> zOrder(Trial trial) throws IOException {
        return List.of(run(
                trial,
                trial.start(),
                "Z-order",
                trial.rows(),
                trial.shape().edits().zOrderColumns(),
                false));
    }

    /** Both on far more rows than the heap holds. */
    static List<Result> soak(Trial trial) throws IOException {
        long rows = Writes.SOAK_TIMES * trial.rows();
        String size = " " + rows + " rows in a 256 MiB heap";
        return List.of(
                run(trial, trial.start("-Xmx256m"), "Compact" + size, rows, List.of(), true),
                run(
                        trial,
                        trial.start("-Xmx256m"),
                        "Z-order" + size,
                        rows,
                        trial.shape().edits().zOrderColumns(),
                        true));
    }

    /** Where a rewrite leaves a table's rows. An engine with no log cannot replace files, so it copies them. */
    static Path rewritten(Trial trial, Path table) {
        return trial.engine().keepsLog() ? table : table.resolve("compacted");
    }

    private static Result run(Trial trial, Peer worker, String name, long rows, List<String> columns, boolean once)
            throws IOException {
        Path original = trial.inputs().smallFiles(rows);
        Path table = trial.path(name.replaceAll("\\W", ""));
        long bytes = Math.round((columns.isEmpty() ? COMPACTED_BYTES : ZORDERED_BYTES) * Math.min(1, trial.scale()));
        Trial.Run run = target -> {
            SmallFiles.copy(original, target);
            return worker.call("optimize", target, bytes, String.join(",", columns))
                    .seconds();
        };
        List<Double> seconds = once ? List.of(run.seconds(table)) : trial.time(table, run);
        List<Path> files = Writes.checkedFiles(trial, rewritten(trial, table), rows);
        Result result = trial.result(name, seconds, files);
        if (columns.isEmpty()) {
            return result;
        }
        double opened = columns.stream()
                .mapToDouble(column -> trial.checker().shareOpened(files, column))
                .average()
                .orElseThrow();
        String note = String.format(
                Locale.ROOT,
                "%s; a narrow filter opens %.2f times the ideal",
                result.note(),
                opened * Math.sqrt(files.size()));
        return new Result(name, seconds, result.bytes(), result.peakBytes(), note);
    }
}
