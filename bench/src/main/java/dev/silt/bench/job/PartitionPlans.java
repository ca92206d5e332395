package dev.silt.bench.job;

import dev.silt.bench.shape.ManyFiles;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The time from starting a process until it has planned a read of one partition, in a table of a million files. */
final class PartitionPlans {
    private static final int FILES_PER_PARTITION = 1000;

    private PartitionPlans() {}

    static List<Result> inNewProcess(Trial trial) throws IOException {
        trial.stop();
        return List.of(measure(trial, false), measure(trial, true));
    }

    private static Result measure(Trial trial, boolean scattered) throws IOException {
        int partitions = (int) Math.max(10, 1000 * trial.scale());
        ManyFiles shape = new ManyFiles(partitions * FILES_PER_PARTITION, partitions, scattered);
        Path table = trial.inputs().checkpointedLog(shape);
        List<Double> seconds = trial.timeCold(
                trial.path("unused"),
                unused -> FirstCommits.secondsUntil(
                        Integer.toString(FILES_PER_PARTITION), trial.engine().partitionPlan(), table, trial));
        String name = String.format(
                Locale.ROOT, "Plan one partition of %,d files, %s", shape.files(), scattered ? "scattered" : "in runs");
        return trial.result(name, seconds, List.of());
    }
}
