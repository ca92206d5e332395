package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.table.DeltaTable;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Appends files to a table or overwrites it, through {@link WriteBuilder}. */
@Command(
        name = "silt write",
        description = "Writes CSV, JSON, Parquet or Avro to a table, and creates the table if it is missing.")
final class WriteCommand extends TableCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files, folders, globs, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--mode",
            order = 1,
            paramLabel = "MODE",
            description = "append (the default), overwrite or overwrite-partitions.")
    @Nullable
    String mode;

    @Option(
            names = "--replace-where",
            order = 2,
            paramLabel = "SQL",
            description = "Replace the rows that meet this condition.")
    @Nullable
    String replaceWhere;

    @Option(
            names = "--partition-by",
            order = 3,
            paramLabel = "A,B=SQL",
            description = "Columns, or generated ones such as dt=date(ts).")
    @Nullable
    String partitionBy;

    @Option(
            names = "--sort-by",
            order = 4,
            paramLabel = "A,B",
            description = "The table's sort order, from this write on.")
    @Nullable
    String sortBy;

    @Option(
            names = "--schema",
            order = 5,
            paramLabel = "DDL",
            description = "The columns, such as 'id BIGINT NOT NULL, ts TIMESTAMP'.")
    @Nullable
    String schema;

    @Option(names = "--merge-schema", order = 6, description = "Add the input's new columns to the table.")
    boolean mergeSchema;

    @Option(
            names = "--overwrite-schema",
            order = 7,
            description = "With --mode overwrite, replace the schema and partitioning too.")
    boolean overwriteSchema;

    @Option(
            names = "--target-file-size",
            order = 8,
            paramLabel = "SIZE",
            converter = Amounts.Size.class,
            description = "Default: the table's, or 256MiB.")
    @Nullable
    Long targetFileSize;

    @Mixin
    TransactionOption transaction = new TransactionOption();

    @Option(
            names = "--property",
            order = 10,
            paramLabel = "K=V",
            description = "Set a table property. It can be repeated.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Mixin
    MaskOption masks = new MaskOption();

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Override
    void run(Terminal terminal) {
        DeltaTable table = DeltaTable.at(location, context());
        WriteResult result;
        try (Progress progress = new Progress(terminal, "Writing")) {
            WriteBuilder write = table.write(inputOptions.input(files, terminal, progress));
            setMode(write);
            setDefinition(write);
            masks.applyTo(write::mask);
            transaction.applyTo(write::transaction);
            result = write.onProgress(step -> progress.update(step.rows(), step.share()))
                    .run();
        }
        report(terminal, describe(result, elapsed()), Metrics.of(result));
    }

    static String describe(WriteResult result, Duration time) {
        if (result.skipped()) {
            return TransactionOption.skipped(result.version());
        }
        return "Version " + result.version() + ": wrote " + Figures.count(result.rows(), "row") + " to "
                + Figures.count(result.filesAdded(), "file") + " (" + Figures.size(result.bytesAdded()) + ")"
                + (result.filesRemoved() == 0
                        ? ""
                        : ", replacing " + Figures.count(result.filesRemoved(), "file") + ",")
                + " in " + Amounts.seconds(time) + ".";
    }

    private void setMode(WriteBuilder write) {
        require(
                !overwriteSchema || ("overwrite".equals(mode) && replaceWhere == null),
                "--overwrite-schema needs --mode overwrite, without --replace-where.");
        if (replaceWhere != null) {
            require(mode == null || mode.equals("overwrite"), "--replace-where goes only with --mode overwrite.");
            write.replaceWhere(replaceWhere);
        } else if ("overwrite".equals(mode)) {
            write.overwrite();
        } else if ("overwrite-partitions".equals(mode)) {
            write.overwritePartitions();
        } else {
            require(mode == null || mode.equals("append"), "--mode is append, overwrite or overwrite-partitions.");
        }
    }

    private void setDefinition(WriteBuilder write) {
        if (schema != null) {
            write.schema(schema);
        }
        if (mergeSchema) {
            write.mergeSchema();
        }
        if (overwriteSchema) {
            write.overwriteSchema();
        }
        if (partitionBy != null) {
            write.partitionBy(CommaList.split(partitionBy).toArray(new String[0]));
        }
        if (sortBy != null) {
            write.sortBy(CommaList.split(sortBy).toArray(new String[0]));
        }
        if (targetFileSize != null) {
            write.targetFileSize(targetFileSize);
        }
        properties.forEach(write::property);
    }
}
