package dev.silt.cli;

import dev.silt.columnar.StorageException;
import dev.silt.compaction.health.Figures;
import dev.silt.compaction.health.Inspection;
import dev.silt.compaction.health.TableHealth;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs an {@link Inspection}, and prints its findings and advice. */
@Command(
        name = "silt inspect",
        description = "Shows a table's files, partitions and pruning, and what would improve them.")
final class InspectCommand extends TableCommand {
    private static final int MOST_PARTITIONS = 5;
    private static final int BAR_WIDTH = 30;

    @Option(
            names = "--columns",
            order = 1,
            paramLabel = "A,B",
            description =
                    "Two columns that queries filter on, for the map and the advice. Default: those that prune best.")
    @Nullable
    String columns;

    @Option(
            names = "--html",
            order = 2,
            paramLabel = "FILE",
            description = "Also write a page, with a map of the files' ranges.")
    @Nullable
    Path html;

    @Override
    void run(Terminal terminal) {
        List<String> names = columns == null ? null : CommaList.split(columns);
        require(names == null || names.size() == 2, "--columns takes two names, as in device_id,ts.");
        Inspection inspection = Inspection.of(open());
        if (names != null) {
            inspection.columns(names.toArray(String[]::new));
        }
        TableHealth health = inspection.run();
        if (html != null) {
            writePage(health, terminal);
        }
        if (json) {
            terminal.println(json(metrics(health)));
            return;
        }
        Long rows = health.rows();
        terminal.println("Version " + health.version() + " of " + health.location() + " has "
                + (rows == null ? "" : Figures.count(rows, "row") + " in ") + Figures.count(health.files(), "file")
                + " (" + Figures.size(health.bytes()) + ").");
        if (health.files() > 0) {
            printSizes(health, terminal);
            printPartitions(health.partitions(), terminal);
            printColumns(health, terminal);
        }
        terminal.print(health.advice().isEmpty() ? "\nNothing to do.\n" : "");
        for (TableHealth.Advice advice : health.advice()) {
            terminal.print("\n");
            terminal.println(advice.finding());
            terminal.println("  " + advice.command());
        }
    }

    private void writePage(TableHealth health, Terminal terminal) {
        try (Destination page = new Destination(terminal, html)) {
            page.write(health.html().getBytes(StandardCharsets.UTF_8));
            page.finish();
        } catch (IOException e) {
            throw StorageException.of("write " + html, e);
        }
    }

    private static Map<String, @Nullable Object> metrics(TableHealth health) {
        Map<String, @Nullable Object> metrics = Metrics.of(health);
        metrics.remove("map");
        metrics.replaceAll((name, value) -> value instanceof List<?> items
                ? items.stream().map(item -> Metrics.of((Record) item)).toList()
                : value);
        return metrics;
    }

    private static void printSizes(TableHealth health, Terminal terminal) {
        Grid grid = grid(terminal, "file size", "files", "bytes", "");
        for (TableHealth.SizeClass size : health.sizes()) {
            grid.add(List.of(
                    size.label(),
                    Figures.number(size.files()),
                    Figures.size(size.bytes()),
                    bar(size.files() / (double) health.files())));
        }
        grid.flush();
    }

    private static void printPartitions(List<TableHealth.Partition> partitions, Terminal terminal) {
        if (partitions.get(0).name().isEmpty()) {
            return;
        }
        Grid grid = grid(terminal, "partition", "files", "bytes");
        partitions.stream()
                .limit(MOST_PARTITIONS)
                .forEach(partition -> grid.add(
                        List.of(partition.name(), Figures.number(partition.files()), Figures.size(partition.bytes()))));
        grid.flush();
        if (partitions.size() > MOST_PARTITIONS) {
            terminal.println("and " + Figures.count(partitions.size() - (long) MOST_PARTITIONS, "smaller partition"));
        }
    }

    private static void printColumns(TableHealth health, Terminal terminal) {
        Grid grid = grid(terminal, "column", "files with a range", "read for one value", "");
        for (TableHealth.Column column : health.columns()) {
            grid.add(List.of(
                    column.name() + (column.partition() ? " (partition)" : ""),
                    Figures.percent(column.shareWithBounds()),
                    Figures.percent(column.shareRead()),
                    bar(column.shareRead())));
        }
        grid.flush();
    }

    /** Starts a grid whose columns are a name, two right-aligned numbers and an optional bar. */
    private static Grid grid(Terminal terminal, String... header) {
        terminal.print("\n");
        return new Grid(List.of(header), new boolean[] {false, true, true, false}, terminal::print);
    }

    private static String bar(double share) {
        return "#".repeat((int) Math.ceil(share * BAR_WIDTH));
    }
}
