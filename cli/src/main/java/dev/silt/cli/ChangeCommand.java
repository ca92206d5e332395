package dev.silt.cli;

import dev.silt.table.ChangeBuilder;
import dev.silt.table.ChangeResult;
import dev.silt.table.DeltaTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that changes rows of a table. */
abstract class ChangeCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = "A folder or URI.")
    String location = "";

    @Option(
            names = "--txn",
            order = 10,
            paramLabel = "APP:VERSION",
            description = "Do nothing if the application has committed this version.")
    @Nullable
    String transaction;

    abstract ChangeBuilder<?> change(DeltaTable table, Terminal terminal, Progress progress);

    @Override
    final void run(Terminal terminal) {
        ChangeResult result;
        try (Progress progress = new Progress(terminal, "Changing")) {
            ChangeBuilder<?> change = change(DeltaTable.open(location, context()), terminal, progress);
            WriteCommand.parseTransaction(transaction, change::transaction);
            result = change.run();
        }
        report(terminal, describe(result), Metrics.of(result));
    }

    private String describe(ChangeResult result) {
        if (result.skipped()) {
            return WriteCommand.skipped(result.version());
        }
        List<String> parts = new ArrayList<>();
        addPart(parts, "inserted", result.rowsInserted());
        addPart(parts, "updated", result.rowsUpdated());
        addPart(parts, "deleted", result.rowsDeleted());
        return parts.isEmpty()
                ? "No row changed. The table is at version " + result.version() + "."
                : "Version " + result.version() + ": " + String.join(", ", parts) + " in " + Amounts.seconds(elapsed())
                        + ".";
    }

    private static void addPart(List<String> parts, String verb, long rows) {
        if (rows > 0) {
            parts.add(verb + " " + Amounts.count(rows, "row"));
        }
    }
}
