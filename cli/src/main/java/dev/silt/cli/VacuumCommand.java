package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.vacuum.VacuumResult;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a {@link Vacuum}. */
@Command(name = "silt vacuum", description = "Deletes the files that no version inside the retention needs.")
final class VacuumCommand extends TableCommand {
    @Option(
            names = "--retain",
            order = 1,
            paramLabel = "TIME",
            converter = Amounts.Time.class,
            description = "How far back versions stay readable, such as 168h or 30d. Default: the table's retention.")
    @Nullable
    Duration retention;

    @Option(names = "--dry-run", order = 2, description = "List the files, and delete none.")
    boolean dryRun;

    @Option(
            names = "--force",
            order = 3,
            description = "Allow a retention under the table's own. Stop its readers and writers first.")
    boolean force;

    @Override
    void run(Terminal terminal) {
        Vacuum vacuum = Vacuum.of(open());
        if (retention != null) {
            vacuum.retain(retention);
        }
        if (dryRun) {
            vacuum.dryRun();
        }
        if (force) {
            vacuum.force();
        }
        VacuumResult result = vacuum.run();
        Map<String, @Nullable Object> metrics = Metrics.of(result);
        metrics.remove("retention");
        metrics.put("retentionSeconds", result.retention().toSeconds());
        if (dryRun && !json) {
            result.files().forEach(terminal::println);
        }
        if (!json) {
            result.otherFiles().forEach(path -> terminal.note("Left " + path + ", which is not a file of the table."));
        }
        String doubt = result.filesInDoubt() == 0
                ? ""
                : " The log is too short to tell whether " + Figures.count(result.filesInDoubt(), "other file")
                        + " can go.";
        report(
                terminal,
                (dryRun ? "Would delete " : "Deleted ")
                        + Figures.count(result.files().size(), "file") + " (" + Figures.size(result.bytes()) + ")."
                        + doubt,
                metrics);
    }
}
