package dev.silt.cli;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import dev.silt.table.ScanMetrics;
import dev.silt.table.ScanResult;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "silt read", description = "Prints or exports a table's rows, at any version.")
final class ReadCommand extends Subcommand {
    private static final int SCREEN_ROWS = 100;

    @Parameters(paramLabel = "TABLE", description = "A folder or URI.")
    String location = "";

    @Option(names = "--version", order = 1, paramLabel = "N", description = "Read this version. Default: the latest.")
    @Nullable
    Long version;

    @Option(
            names = "--timestamp",
            order = 2,
            paramLabel = "T",
            description = "Read the table as it was then. Without a zone, UTC.")
    @Nullable
    String timestamp;

    @Option(names = "--where", order = 3, paramLabel = "SQL", description = "Only the rows that meet this condition.")
    @Nullable
    String where;

    @Option(
            names = "--columns",
            order = 4,
            paramLabel = "A,B",
            description = "Only these columns or fields, in this order.")
    @Nullable
    String columns;

    @Option(
            names = "--limit",
            order = 5,
            paramLabel = "N",
            description = "At most this many rows. A table on a terminal stops at 100.")
    @Nullable
    Long limit;

    @Option(
            names = "--format",
            order = 6,
            paramLabel = "F",
            description = "table, jsonl, csv or parquet. Default: by the output's extension, or table.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--output",
            order = 7,
            paramLabel = "FILE",
            description = "Write to this file, which appears only once it is whole.")
    @Nullable
    Path output;

    @Option(
            names = "--escape-formulas",
            order = 8,
            description = "In CSV, put ' before text that a spreadsheet would run.")
    boolean escapeFormulas;

    @Option(names = "--explain", order = 9, description = "Print what was read and skipped in place of the rows.")
    boolean explain;

    @Override
    void run(Terminal terminal) {
        require(version == null || timestamp == null, "Give --version or --timestamp, not both.");
        require(limit == null || limit >= 0, "--limit cannot be negative.");
        require(!explain || output == null, "--explain prints no rows, so it takes no --output.");
        FileFormat chosen = RowPrinter.format(format, output, terminal);
        SiltContext context = context();
        Scan scan = scan(context);
        if (explain || (json && format == null && output == null)) {
            ScanMetrics metrics = scan.explain();
            if (json) {
                terminal.println(json(Metrics.of(metrics)));
            } else {
                explain(metrics, terminal);
            }
            return;
        }
        boolean screenful = limit == null && chosen == FileFormat.TABLE && output == null && terminal.interactive();
        ScanMetrics metrics = print(screenful ? scan.limit(SCREEN_ROWS) : scan, chosen, context, terminal);
        if (output != null) {
            report(
                    terminal,
                    "Wrote " + Amounts.count(metrics.rowsReturned(), "row") + " of version " + metrics.version()
                            + " to " + output + ".",
                    Metrics.of(metrics));
        } else if (json) {
            terminal.note(json(Metrics.of(metrics)));
        } else if (screenful && metrics.rowsReturned() == SCREEN_ROWS) {
            terminal.note("Stopped at " + SCREEN_ROWS + " rows. Add --limit N for more.");
        }
    }

    private Scan scan(SiltContext context) {
        Instant time = timestamp == null ? null : instant(timestamp);
        DeltaTable table = DeltaTable.open(location, context);
        Scan scan = (version != null
                        ? table.snapshotAt(version)
                        : time != null ? table.snapshotAt(time) : table.snapshot())
                .scan();
        if (where != null) {
            scan = scan.where(where);
        }
        if (columns != null) {
            require(!columns.isBlank(), "--columns needs at least one name.");
            scan = scan.select(CommaList.split(columns));
        }
        return limit == null ? scan : scan.limit(limit);
    }

    private ScanMetrics print(Scan scan, FileFormat chosen, SiltContext context, Terminal terminal) {
        // Rows that go to a terminal or a pager would be mixed up with the bar.
        try (Progress progress = new Progress(output == null ? terminal.withoutProgress() : terminal, "Reading");
                ScanResult rows = scan.batches();
                Destination destination = new Destination(terminal, output);
                Resources resources = context.resources(() -> false)) {
            RowPrinter.print(progress.watch(rows), chosen, escapeFormulas, destination, resources);
            return rows.metrics();
        } catch (IOException e) {
            throw SiltException.io("write " + output, e);
        }
    }

    private static void explain(ScanMetrics metrics, Terminal terminal) {
        terminal.println(
                "Version " + metrics.version() + " gives " + Amounts.count(metrics.rowsReturned(), "row") + ".");
        Grid grid = new Grid(List.of("", "read", "skipped"), new boolean[] {false, true, true}, terminal::print);
        grid.add(counts("partitions", metrics.partitionsRead(), metrics.partitionsSkipped()));
        grid.add(counts("files", metrics.filesRead(), metrics.filesSkipped()));
        grid.add(counts("row groups", metrics.rowGroupsRead(), metrics.rowGroupsSkipped()));
        grid.add(counts("pages", metrics.pagesRead(), metrics.pagesSkipped()));
        grid.add(counts("rows", metrics.rowsRead(), metrics.rowsSkipped()));
        grid.add(List.of("bytes", Amounts.size(metrics.bytesRead()), Amounts.size(metrics.bytesSkipped())));
        grid.flush();
    }

    private static List<String> counts(String name, long read, long skipped) {
        return List.of(name, Amounts.number(read), Amounts.number(skipped));
    }
}
