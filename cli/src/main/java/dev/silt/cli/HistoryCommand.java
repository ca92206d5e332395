package dev.silt.cli;

import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints a table's commits, as a grid or as JSON. */
@Command(name = "silt history", description = "Lists a table's versions, newest first.")
final class HistoryCommand extends TableCommand {
    @Option(
            names = "--limit",
            order = 1,
            paramLabel = "N",
            description = "At most this many versions. Default: all that are in the log.")
    int limit = Integer.MAX_VALUE;

    @Override
    void run(Terminal terminal) {
        require(limit >= 1, "--limit must be at least 1.");
        List<HistoryEntry> history = open().history(limit);
        if (json) {
            terminal.println(json(Json.object(
                    "history", history.stream().map(HistoryCommand::fields).toList())));
            return;
        }
        Grid grid = new Grid(
                List.of("version", "timestamp", "operation", "parameters", "metrics"),
                new boolean[] {true, false, false, false, false},
                terminal::print);
        for (HistoryEntry entry : history) {
            CommitInfo info = entry.info();
            grid.add(List.of(
                    Long.toString(entry.version()),
                    entry.timestamp().toString(),
                    Objects.requireNonNullElse(info.operation(), ""),
                    pairs(info.parameters()),
                    pairs(info.metrics())));
        }
        grid.flush();
    }

    private static Map<String, @Nullable Object> fields(HistoryEntry entry) {
        CommitInfo info = entry.info();
        return Json.object(
                "version",
                entry.version(),
                "timestamp",
                entry.timestamp().toString(),
                "operation",
                info.operation(),
                "operationParameters",
                info.parameters(),
                "operationMetrics",
                info.metrics(),
                "engineInfo",
                info.engineInfo());
    }

    private static String pairs(Map<String, String> values) {
        return values.entrySet().stream()
                .map(pair -> pair.getKey() + "=" + pair.getValue())
                .collect(Collectors.joining(" "));
    }
}
