package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Many small appends to one table, to show what a commit costs and whether that grows with the log. */
final class Commits {
    private static final int ROWS = 10_000;
    private static final int WINDOW = 100;

    private Commits() {}

    static List<Result> many(Trial trial) throws IOException {
        int window = (int) Math.max(2, WINDOW * trial.scale());
        Peer worker = trial.holding("load", ROWS);
        Path table = trial.path("commits");
        String name = "Commit, ";
        trial.warmUp(2 * window, target -> worker.call("append", target).seconds());
        if (trial.engine() == Engine.SPARK) {
            List<Double> seconds = append(worker, table, Math.max(1, window / 5));
            requireRows(trial, table, seconds.size());
            return List.of(trial.result(name + "first " + window, seconds, List.of()));
        }
        List<Result> results = new ArrayList<>();
        List<Double> seconds = append(worker, table, 10 * window);
        results.add(trial.result(name + "first " + window, seconds.subList(0, window), List.of()));
        results.add(last(trial, name, seconds, window));
        requireRows(trial, table, seconds.size());
        if (trial.engine() == Engine.SILT) {
            seconds.addAll(append(worker, table, 90 * window));
            results.add(last(trial, name, seconds, window));
            int files = trial.dataFiles(table).size();
            if (files != seconds.size()) {
                throw new IllegalStateException(seconds.size() + " commits left " + files + " files.");
            }
        }
        return results;
    }

    private static Result last(Trial trial, String name, List<Double> seconds, int window) throws IOException {
        int commits = seconds.size();
        return trial.result(
                name + "last " + window + " of " + commits, seconds.subList(commits - window, commits), List.of());
    }

    private static List<Double> append(Peer worker, Path table, int commits) {
        List<Double> seconds = new ArrayList<>();
        for (int i = 0; i < commits; i++) {
            seconds.add(worker.call("append", table).seconds());
        }
        return seconds;
    }

    private static void requireRows(Trial trial, Path table, int commits) throws IOException {
        String query = "SELECT input.* FROM (" + trial.inputs().query(ROWS) + ") input, range(" + commits + ")";
        trial.checker().requireRows(trial.dataFiles(table), query);
    }
}
