package dev.silt.cli;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command puts a table's rows, and in which form. */
final class OutputOptions {
    static final String EXACT_TEXT = "In CSV, put no ' before text that a spreadsheet would run.";

    @Option(
            names = "--format",
            order = 20,
            paramLabel = "F",
            description = "table, jsonl, csv or parquet. Default: by the output's extension, or table.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--output",
            order = 21,
            paramLabel = "FILE",
            description = "Write to this file, which appears only once it is whole.")
    @Nullable
    Path file;

    @Option(names = "--exact-text", order = 22, description = EXACT_TEXT)
    boolean exactText;

    boolean isGiven() {
        return format != null || file != null;
    }

    /** The format that was asked for, or else that of the file's name. */
    FileFormat format(Terminal terminal) {
        Subcommand.require(
                format != FileFormat.PARQUET || file != null || !terminal.interactive(),
                "Parquet is not for a terminal. Add --output FILE.");
        FileFormat chosen = format != null || file == null
                ? Objects.requireNonNullElse(format, FileFormat.TABLE)
                : FileFormat.ofFileName(file.toString())
                        .orElseThrow(() ->
                                new UsageException("The name " + file + " does not tell a format. Add --format."));
        Subcommand.require(chosen != FileFormat.AVRO, "Silt reads Avro, but writes table, jsonl, csv or parquet.");
        return chosen;
    }

    /** Writes the rows to the chosen destination, and returns their number. The caller closes {@code rows}. */
    long print(BatchSource rows, FileFormat chosen, SiltContext context, Terminal terminal) {
        // Show progress only when writing to a file, since the bar would garble rows on a terminal or in a pager.
        try (Progress progress = new Progress(file == null ? terminal.withoutProgress() : terminal, "Reading");
                Destination destination = new Destination(terminal, file);
                Resources resources = Internals.resources(context, () -> false)) {
            RowPrinter.print(progress.watch(rows), chosen, !exactText, destination, resources);
            return progress.rowsWatched();
        } catch (IOException e) {
            throw StorageException.of("write " + file, e);
        }
    }
}
