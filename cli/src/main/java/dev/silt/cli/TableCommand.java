package dev.silt.cli;

import dev.silt.table.DeltaTable;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a table. */
abstract class TableCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "TABLE",
            description = "A folder, a URI, or a name such as main.sales.orders.")
    String location = "";

    final DeltaTable open() {
        return DeltaTable.open(location, context());
    }
}
