package dev.silt.cli;

import dev.silt.table.model.Json;
import picocli.CommandLine.Command;

/** Runs {@code DeltaTable.checkpoint}. */
@Command(
        name = "silt checkpoint",
        description = "Writes a checkpoint of the latest version, and removes expired log files.")
final class CheckpointCommand extends TableCommand {
    @Override
    void run(Terminal terminal) {
        long version = open().checkpoint();
        report(terminal, "Version " + version + " has a checkpoint.", Json.object("version", version));
    }
}
