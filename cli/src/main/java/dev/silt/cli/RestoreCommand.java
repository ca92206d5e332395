package dev.silt.cli;

import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.restore.RestoreResult;
import dev.silt.table.DeltaTable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "silt restore", description = "Takes a table back to an earlier version, in a new commit.")
final class RestoreCommand extends Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A folder or URI.")
    String location = "";

    @Option(names = "--version", order = 1, paramLabel = "N", description = "The version to go back to.")
    @Nullable
    Long version;

    @Option(
            names = "--timestamp",
            order = 2,
            paramLabel = "T",
            description = "Go back to the table as it was then. Without a zone, UTC.")
    @Nullable
    String timestamp;

    @Option(
            names = "--force",
            order = 3,
            description = "Allow a version from before the retention. No vacuum may be running.")
    boolean force;

    @Override
    void run(Terminal terminal) {
        require((version == null) != (timestamp == null), "Give either --version or --timestamp.");
        Instant time = timestamp == null ? null : instant(timestamp);
        Restore restore = Restore.of(DeltaTable.open(location, context()));
        if (version != null) {
            restore.toVersion(version);
        }
        if (time != null) {
            restore.toTimestamp(time);
        }
        if (force) {
            restore.force();
        }
        RestoreResult result = restore.run();
        report(
                terminal,
                result.version() == result.restoredVersion()
                        ? "Version " + result.version() + " is the latest already. Nothing was committed."
                        : "Version " + result.version() + " equals version " + result.restoredVersion() + ": restored "
                                + Amounts.count(result.filesRestored(), "file") + " and removed "
                                + Amounts.number(result.filesRemoved()) + ".",
                Metrics.of(result));
    }
}
