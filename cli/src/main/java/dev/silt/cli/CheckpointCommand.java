package dev.silt.cli;

import dev.silt.table.DeltaTable;
import dev.silt.table.model.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "silt checkpoint",
        description = "Writes a checkpoint of the latest version, and removes expired log files.")
final class CheckpointCommand extends Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A folder or URI.")
    String location = "";

    @Override
    void run(Terminal terminal) {
        long version = DeltaTable.open(location, context()).checkpoint();
        report(terminal, "Version " + version + " has a checkpoint.", Json.object("version", version));
    }
}
