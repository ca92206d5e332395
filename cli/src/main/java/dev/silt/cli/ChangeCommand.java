package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.table.ChangeBuilder;
import dev.silt.table.ChangeResult;
import dev.silt.table.DeltaTable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;

/** The base of {@code merge}, {@code update} and {@code delete}: it runs the change and reports the row counts. */
abstract class ChangeCommand extends TableCommand {
    @Mixin
    TransactionOption transaction = new TransactionOption();

    abstract ChangeBuilder<?> change(DeltaTable table, Terminal terminal, Progress progress);

    @Override
    final void run(Terminal terminal) {
        ChangeResult result;
        try (Progress progress = new Progress(terminal, "Changing")) {
            ChangeBuilder<?> change = change(open(), terminal, progress);
            transaction.applyTo(change::transaction);
            result = change.run();
        }
        report(terminal, describe(result), Metrics.of(result));
    }

    private String describe(ChangeResult result) {
        if (result.skipped()) {
            return TransactionOption.skipped(result.version());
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
            parts.add(verb + " " + Figures.count(rows, "row"));
        }
    }
}
