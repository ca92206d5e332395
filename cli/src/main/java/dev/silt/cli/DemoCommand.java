package dev.silt.cli;

import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.health.Figures;
import dev.silt.compaction.health.ShellLine;
import dev.silt.table.DeltaTable;
import dev.silt.table.ScanMetrics;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableProperties;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** A tour of writing, time travel and Z-ordering, on the rows of {@link DemoReadings}. */
@Command(name = "silt demo", description = "Writes generated IoT readings to a table, queries it, and Z-orders it.")
final class DemoCommand extends Subcommand {
    private static final String DEMO_PROPERTY = "silt.demo";
    private static final int DAYS = 3;
    private static final int ROWS_PER_DAY = 500_000;
    private static final String CONDITION = "device_id = 'dev_42' AND ts >= '2025-06-01 18:00:00'";

    private static final String AREA = "location.lat BETWEEN 48 AND 49 AND location.lon BETWEEN 11 AND 13";
    private static final String AREA_COLUMNS = "location.lat,location.lon";

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The table goes in DIR/readings. Default: silt-demo.")
    String folder = "silt-demo";

    @Override
    void run(Terminal terminal) {
        String location = folder + (folder.endsWith("/") ? "" : "/") + "readings";
        DeltaTable table = DeltaTable.at(location, context());
        if (table.exists() && !table.snapshot().properties().containsKey(DEMO_PROPERTY)) {
            throw new InvalidCallException(location + " is a table that the demo did not make. Name another folder.");
        }
        Terminal narration = json ? terminal.withoutOutput() : terminal;
        narration.println("Writing a day of readings per commit to " + location
                + ", partitioned by dt = date(ts) and sorted by device_id, ts.");
        List<WriteResult> writes = IntStream.range(0, DAYS)
                .mapToObj(day -> write(table, day, narration))
                .toList();
        long first = writes.get(0).version();
        long latest = writes.get(DAYS - 1).version();
        long rowsNow = table.snapshotAt(latest).scan().count();
        long rowsThen = table.snapshotAt(first).scan().count();
        narration.print("\n");
        narration.println("The table has " + Figures.count(rowsNow, "row") + " now, and had " + Figures.number(rowsThen)
                + " at version " + first + ".");
        show(
                narration,
                new ReadCommand(),
                "read",
                location,
                "--version",
                Long.toString(first),
                "--where",
                CONDITION,
                "--limit",
                "5");
        show(
                narration,
                new ReadCommand(),
                "read",
                location,
                "--where",
                "device_id = 'dev_42' AND ts >= '2025-06-03'",
                "--explain");
        Map<String, @Nullable Object> pruning = zOrder(table, location, narration);
        if (json) {
            terminal.println(json(Json.object(
                    "table",
                    table.location(),
                    "version",
                    table.snapshot().version(),
                    "rows",
                    rowsNow,
                    "firstVersion",
                    first,
                    "firstVersionRows",
                    rowsThen,
                    "query",
                    pruning)));
        }
    }

    private WriteResult write(DeltaTable table, int day, Terminal narration) {
        long started = System.nanoTime();
        WriteBuilder write = table.write(new DemoReadings(day, ROWS_PER_DAY));
        if (day == 0) {
            // Overwrite, so that a second run starts again as a new version of the same table.
            write.overwrite()
                    .partitionBy("dt = date(ts)")
                    .sortBy("device_id", "ts")
                    // Far smaller than in production, so that this small table has enough files to show pruning.
                    .property(TableProperties.TARGET_FILE_SIZE, "256kb")
                    .property(DEMO_PROPERTY, "true");
        }
        WriteResult result = write.run();
        narration.println("  " + WriteCommand.describe(result, Duration.ofNanos(System.nanoTime() - started)));
        return result;
    }

    private static Map<String, @Nullable Object> zOrder(DeltaTable table, String location, Terminal narration) {
        narration.print("\n");
        narration.println("The sort order does nothing for a query by place: " + AREA);
        Map<String, @Nullable Object> before = query(table, narration);
        show(narration, new OptimizeCommand(), "optimize", location, "--zorder-by", AREA_COLUMNS);
        narration.print("\n");
        narration.println("The same query after the Z-order:");
        Map<String, @Nullable Object> after = query(table, narration);
        narration.print("\n");
        narration.println("To see the files as tiles on a map, open the page that this writes:");
        narration.println(
                "  " + ShellLine.of("inspect", location, "--columns", AREA_COLUMNS, "--html", "readings.html"));
        return Json.object("before", before, "after", after);
    }

    private static Map<String, @Nullable Object> query(DeltaTable table, Terminal narration) {
        ScanMetrics scan = table.snapshot().scan().where(AREA).explain();
        narration.println("  " + Figures.count(scan.rowsReturned(), "row") + " from " + scan.filesRead() + " of "
                + Figures.count(scan.filesRead() + scan.filesSkipped(), "file") + ", reading "
                + Figures.size(scan.bytesRead()) + " of " + Figures.size(scan.bytesRead() + scan.bytesSkipped()) + ".");
        return Metrics.of(scan);
    }

    /** Prints a command line as the user could type it, and runs it. */
    private static void show(Terminal narration, Subcommand command, String... arguments) {
        narration.print("\n");
        narration.println("$ " + ShellLine.of(arguments));
        Main.parser(command).parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length));
        command.run(narration);
    }
}
