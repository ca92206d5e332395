package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.compaction.maintain.Maintenance;
import dev.silt.compaction.maintain.MaintenanceResult;
import dev.silt.table.model.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@link Maintenance} on several tables, and exits with a failure if any of them failed. */
@Command(name = "silt maintain", description = "Compacts, checkpoints and vacuums tables, as each needs.")
final class MaintainCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "TABLE", description = "A table, or a folder with tables at any depth.")
    List<String> locations = new ArrayList<>();

    @Option(
            names = "--time-limit",
            order = 1,
            paramLabel = "TIME",
            converter = Amounts.Time.class,
            description = "Share a time such as 10m among the tables, and leave the rest for the next run.")
    @Nullable
    Duration timeLimit;

    private boolean foundFaults;

    @Override
    void run(Terminal terminal) {
        require(timeLimit == null || !timeLimit.isZero(), "--time-limit must be more than zero.");
        Maintenance maintenance = Maintenance.at(locations, context());
        if (timeLimit != null) {
            maintenance.timeLimit(timeLimit);
        }
        List<MaintenanceResult> results =
                maintenance.onTable(result -> print(result, terminal)).run();
        long failed = results.stream().filter(table -> table.failure() != null).count();
        long finished = results.stream().filter(MaintenanceResult::finished).count();
        long unfinished = results.size() - failed - finished;
        report(
                terminal,
                "Maintained " + Figures.count(finished, "table") + " in " + Amounts.seconds(elapsed()) + "."
                        + (failed == 0 ? "" : " It failed for " + failed + ".")
                        + (unfinished == 0 ? "" : " The time limit left work in " + unfinished + "."),
                Json.object(
                        "tables",
                        results.stream().map(MaintenanceResult::toMap).toList(),
                        "failed",
                        failed,
                        "unfinished",
                        unfinished));
        foundFaults = failed > 0;
    }

    @Override
    boolean foundFaults() {
        return foundFaults;
    }

    private void print(MaintenanceResult table, Terminal terminal) {
        RuntimeException failure = table.failure();
        if (failure != null) {
            terminal.note(table.location() + ": " + Main.describe(failure));
        }
        List<String> done = new ArrayList<>();
        if (table.filesCompacted() > 0) {
            done.add("rewrote " + Figures.count(table.filesCompacted(), "file") + " as " + table.filesAdded());
        }
        if (table.checkpointed()) {
            done.add("wrote a checkpoint");
        }
        if (table.logFilesDeleted() > 0) {
            done.add("deleted " + Figures.count(table.logFilesDeleted(), "log file"));
        }
        if (table.filesVacuumed() > 0) {
            done.add("vacuumed " + Figures.count(table.filesVacuumed(), "file") + " ("
                    + Figures.size(table.bytesVacuumed()) + ")");
        }
        if (failure == null && !table.finished()) {
            done.add("ran out of time");
        }
        if (!json && (failure == null || !done.isEmpty())) {
            terminal.println(
                    table.location() + ": " + (done.isEmpty() ? "nothing to do" : String.join(", ", done)) + ".");
        }
    }
}
