package dev.silt.cli;

import dev.silt.columnar.SiltException;
import dev.silt.table.DeltaTable;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.model.Json;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "silt demo", description = "Writes generated IoT readings to a table, and reads an older version.")
final class DemoCommand extends Subcommand {
    private static final String MARK = "silt.demo";
    private static final int DAYS = 3;
    private static final int ROWS_PER_DAY = 500_000;
    private static final String CONDITION = "device_id = 'dev_42' AND ts >= '2025-06-01 18:00:00'";

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The table goes in DIR/readings. Default: silt-demo.")
    String folder = "silt-demo";

    @Override
    void run(Terminal terminal) {
        String location = folder + (folder.endsWith("/") ? "" : "/") + "readings";
        DeltaTable table = DeltaTable.at(location, context());
        if (table.exists() && !table.snapshot().properties().containsKey(MARK)) {
            throw new SiltException(location + " is a table that the demo did not make. Name another folder.");
        }
        Terminal story = json ? terminal.withoutOutput() : terminal;
        story.println("Writing a day of readings per commit to " + location
                + ", partitioned by dt = date(ts) and sorted by device_id, ts.");
        List<WriteResult> writes = IntStream.range(0, DAYS)
                .mapToObj(day -> write(table, day, story))
                .toList();
        long first = writes.get(0).version();
        long latest = writes.get(DAYS - 1).version();
        long rowsNow = table.snapshotAt(latest).scan().count();
        long rowsThen = table.snapshotAt(first).scan().count();
        story.print("\n");
        story.println("The table has " + Amounts.count(rowsNow, "row") + " now, and had " + Amounts.number(rowsThen)
                + " at version " + first + ".");
        show(
                story,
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
                story,
                new ReadCommand(),
                "read",
                location,
                "--where",
                "device_id = 'dev_42' AND ts >= '2025-06-03'",
                "--explain");
        if (json) {
            terminal.println(json(Json.object(
                    "table",
                    table.location(),
                    "version",
                    latest,
                    "rows",
                    rowsNow,
                    "firstVersion",
                    first,
                    "firstVersionRows",
                    rowsThen)));
        }
    }

    private WriteResult write(DeltaTable table, int day, Terminal story) {
        long started = System.nanoTime();
        WriteBuilder write = table.write(new DemoReadings(day, ROWS_PER_DAY));
        if (day == 0) {
            // A second run starts afresh, as a new version of the same table.
            write.overwrite()
                    .partitionBy("dt = date(ts)")
                    .sortBy("device_id", "ts")
                    .property(MARK, "true");
        }
        WriteResult result = write.run();
        story.println("  " + WriteCommand.describe(result, Duration.ofNanos(System.nanoTime() - started)));
        return result;
    }

    /** Runs a command that the reader could type. */
    private static void show(Terminal story, Subcommand command, String... arguments) {
        story.print("\n");
        story.println(Stream.of(arguments).map(DemoCommand::quoted).collect(Collectors.joining(" ", "$ silt ", "")));
        Main.parser(command).parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length));
        command.run(story);
    }

    private static String quoted(String argument) {
        return argument.matches("[\\w./:=-]+") ? argument : '"' + argument.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
    }
}
