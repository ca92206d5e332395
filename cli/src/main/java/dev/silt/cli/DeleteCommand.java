package dev.silt.cli;

import dev.silt.table.DeleteBuilder;
import dev.silt.table.DeltaTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a DELETE, through {@link DeleteBuilder}. */
@Command(name = "silt delete", description = "Deletes the rows that meet a condition.")
final class DeleteCommand extends ChangeCommand {
    @Option(
            names = "--where",
            order = 1,
            required = true,
            paramLabel = "SQL",
            description = "The condition. For all rows, say true.")
    String where = "";

    @Override
    DeleteBuilder change(DeltaTable table, Terminal terminal, Progress progress) {
        return table.deleteWhere(where);
    }
}
