package dev.silt.cli;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --version} and {@code --timestamp} options, for time travel. */
final class VersionOptions {
    @Option(names = "--version", order = 1, paramLabel = "N", description = "The table as it was at this version.")
    @Nullable
    Long version;

    @Option(
            names = "--timestamp",
            order = 2,
            paramLabel = "T",
            description = "The table as it was then. Without a zone, UTC.")
    @Nullable
    String timestamp;

    @Nullable
    Instant time() {
        Subcommand.require(version == null || timestamp == null, "Give --version or --timestamp, not both.");
        return timestamp == null ? null : Subcommand.instant(timestamp, "--timestamp is");
    }
}
