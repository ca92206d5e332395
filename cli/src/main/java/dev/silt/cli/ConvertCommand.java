package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.table.ConvertBuilder;
import dev.silt.table.ConvertResult;
import dev.silt.table.DeltaTable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Converts a folder of Parquet files to a Delta table, through {@link ConvertBuilder}. */
@Command(name = "silt convert", description = "Makes a folder of Parquet files a Delta table, in place.")
final class ConvertCommand extends Subcommand {
    @Parameters(paramLabel = "FOLDER", description = "A folder or URI.")
    String location = "";

    @Option(
            names = "--partitioned-by",
            order = 1,
            paramLabel = "DDL",
            description = "The partition columns, as in 'dt DATE'. Default: from the folders' names.")
    @Nullable
    String partitionedBy;

    @Option(
            names = "--property",
            order = 2,
            paramLabel = "K=V",
            description = "Set a table property. Repeat it for more.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Override
    void run(Terminal terminal) {
        ConvertBuilder convert = DeltaTable.convert(location).context(context());
        if (partitionedBy != null) {
            convert.partitionedBy(partitionedBy);
        }
        properties.forEach(convert::property);
        ConvertResult result = convert.run();
        report(
                terminal,
                result.skipped()
                        ? location + " is a Delta table already. Nothing was committed."
                        : "Version 0: converted " + Figures.count(result.files(), "file") + " ("
                                + Figures.size(result.bytes()) + ") with " + Figures.count(result.rows(), "row")
                                + " in " + Amounts.seconds(elapsed()) + ".",
                Metrics.of(result));
    }
}
