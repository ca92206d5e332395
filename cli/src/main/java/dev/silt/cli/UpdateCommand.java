package dev.silt.cli;

import dev.silt.table.DeltaTable;
import dev.silt.table.UpdateBuilder;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs an UPDATE, through {@link UpdateBuilder}. */
@Command(name = "silt update", description = "Gives columns new values in the rows that meet a condition.")
final class UpdateCommand extends ChangeCommand {
    @Option(
            names = "--set",
            order = 1,
            required = true,
            paramLabel = "COLUMN=SQL",
            description = "A column and its new value. It can be repeated.")
    List<String> assignments = new ArrayList<>();

    @Option(names = "--where", order = 2, paramLabel = "SQL", description = "Default: all rows.")
    String where = "true";

    @Override
    UpdateBuilder change(DeltaTable table, Terminal terminal, Progress progress) {
        UpdateBuilder update = table.update().where(where);
        assignments.forEach(update::set);
        return update;
    }
}
