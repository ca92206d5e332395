package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.restore.RestoreResult;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a {@link Restore}. */
@Command(name = "silt restore", description = "Takes a table back to an earlier version, in a new commit.")
final class RestoreCommand extends TableCommand {
    @Mixin
    VersionOptions past = new VersionOptions();

    @Option(
            names = "--force",
            order = 3,
            description = "Allow a version from before the retention. No vacuum may be running.")
    boolean force;

    @Override
    void run(Terminal terminal) {
        require((past.version == null) != (past.timestamp == null), "Give either --version or --timestamp.");
        Instant time = past.time();
        Long version = past.version;
        Restore restore = Restore.of(open());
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
                                + Figures.count(result.filesRestored(), "file") + " and removed "
                                + Figures.number(result.filesRemoved()) + ".",
                Metrics.of(result));
    }
}
