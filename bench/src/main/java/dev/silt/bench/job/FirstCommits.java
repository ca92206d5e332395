package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Commands;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The time from starting a process until it has created a table of two rows. */
final class FirstCommits {
    private static final String ROWS = "FROM (VALUES (1::BIGINT, 'one'), (2, 'two')) rows(id, name)";

    private FirstCommits() {}

    static List<Result> inNewProcess(Trial trial) throws IOException {
        trial.stop();
        Result plain = measure(trial, "First commit of a new process", List.of());
        if (trial.engine() != Engine.SILT && trial.engine() != Engine.KERNEL) {
            return List.of(plain);
        }
        Path archive = trial.path("classes.jsa");
        seconds(trial, List.of("-XX:ArchiveClassesAtExit=" + archive), trial.path("training"));
        List<String> options = List.of("-XX:SharedArchiveFile=" + archive, "-Xshare:on", "-XX:TieredStopAtLevel=1");
        return List.of(plain, measure(trial, "First commit with a class-data archive", options));
    }

    private static Result measure(Trial trial, String name, List<String> jvmOptions) throws IOException {
        Path table = trial.path("first-commit");
        List<Double> seconds = trial.time(table, target -> seconds(trial, jvmOptions, target));
        trial.checker().requireRows(trial.dataFiles(table), ROWS);
        return trial.result(name, seconds, List.of());
    }

    private static double seconds(Trial trial, List<String> jvmOptions, Path table) throws IOException {
        return secondsUntil("committed", trial.engine().firstCommit(jvmOptions), table, trial);
    }

    /** Starts a program on a table, and returns the time until it prints a line. */
    static double secondsUntil(String line, List<String> program, Path table, Trial trial) throws IOException {
        List<String> command = new ArrayList<>(program);
        command.add(table.toString());
        Path log = trial.path("process.log");
        long start = System.nanoTime();
        Process process = Commands.process(command).redirectError(log.toFile()).start();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            boolean printed = output.lines().anyMatch(line::equals);
            double seconds = (System.nanoTime() - start) / 1e9;
            output.transferTo(Writer.nullWriter());
            if (process.onExit().join().exitValue() != 0 || !printed) {
                throw new IllegalStateException("The process failed: " + Files.readString(log));
            }
            return seconds;
        }
    }
}
