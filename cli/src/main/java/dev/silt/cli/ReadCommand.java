package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import dev.silt.table.ScanMetrics;
import dev.silt.table.ScanResult;
import dev.silt.table.SiltContext;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Scans a snapshot, and prints or exports its rows or the scan's metrics. */
@Command(name = "silt read", description = "Prints or exports a table's rows, at any version.")
final class ReadCommand extends TableCommand {
    private static final int SCREEN_ROWS = 100;

    @Mixin
    VersionOptions past = new VersionOptions();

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

    @Mixin
    OutputOptions output = new OutputOptions();

    @Option(names = "--explain", order = 9, description = "Print what was read and skipped in place of the rows.")
    boolean explain;

    @Override
    void run(Terminal terminal) {
        require(limit == null || limit >= 0, "--limit cannot be negative.");
        require(!explain || output.file == null, "--explain prints no rows, so it takes no --output.");
        FileFormat chosen = output.format(terminal);
        SiltContext context = context();
        Scan scan = scan(context);
        if (explain || (json && !output.isGiven())) {
            ScanMetrics metrics = scan.explain();
            if (json) {
                terminal.println(json(Metrics.of(metrics)));
            } else {
                explain(metrics, terminal);
            }
            return;
        }
        boolean screenful =
                limit == null && chosen == FileFormat.TABLE && output.file == null && terminal.interactive();
        ScanMetrics metrics;
        try (ScanResult rows = (screenful ? scan.limit(SCREEN_ROWS) : scan).batches()) {
            output.print(rows, chosen, context, terminal);
            metrics = rows.metrics();
        }
        if (output.file != null) {
            report(
                    terminal,
                    "Wrote " + Figures.count(metrics.rowsReturned(), "row") + " of version " + metrics.version()
                            + " to " + output.file + ".",
                    Metrics.of(metrics));
        } else if (json) {
            terminal.note(json(Metrics.of(metrics)));
        } else if (screenful && metrics.rowsReturned() == SCREEN_ROWS) {
            terminal.note("Stopped at " + SCREEN_ROWS + " rows. Add --limit N for more.");
        }
    }

    private Scan scan(SiltContext context) {
        Instant time = past.time();
        Long version = past.version;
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

    private static void explain(ScanMetrics metrics, Terminal terminal) {
        terminal.println(
                "Version " + metrics.version() + " gives " + Figures.count(metrics.rowsReturned(), "row") + ".");
        Grid grid = new Grid(List.of("", "read", "skipped"), new boolean[] {false, true, true}, terminal::print);
        grid.add(counts("partitions", metrics.partitionsRead(), metrics.partitionsSkipped()));
        grid.add(counts("files", metrics.filesRead(), metrics.filesSkipped()));
        grid.add(counts("row groups", metrics.rowGroupsRead(), metrics.rowGroupsSkipped()));
        grid.add(counts("pages", metrics.pagesRead(), metrics.pagesSkipped()));
        grid.add(counts("rows", metrics.rowsRead(), metrics.rowsSkipped()));
        grid.add(List.of("bytes", Figures.size(metrics.bytesRead()), Figures.size(metrics.bytesSkipped())));
        grid.flush();
    }

    private static List<String> counts(String name, long read, long skipped) {
        return List.of(name, Figures.number(read), Figures.number(skipped));
    }
}
