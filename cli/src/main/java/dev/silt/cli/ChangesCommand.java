package dev.silt.cli;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.Changes;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.model.Json;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "silt changes", description = "Prints the rows that commits inserted, deleted and updated.")
final class ChangesCommand extends Subcommand {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    @Parameters(paramLabel = "TABLE", description = "A folder or URI.")
    String location = "";

    @Option(
            names = "--from",
            order = 1,
            paramLabel = "N|T",
            description = "The first version, or a time. Default: 0, or with --follow the next version.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            order = 2,
            paramLabel = "N|T",
            description = "The last version, or a time. Default: the latest.")
    @Nullable
    String to;

    @Option(names = "--follow", order = 3, description = "Keep printing new changes, as JSON lines.")
    boolean follow;

    @Option(
            names = "--format",
            order = 4,
            paramLabel = "F",
            description = "table, jsonl, csv or parquet. Default: by the output's extension, or table.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--output",
            order = 5,
            paramLabel = "FILE",
            description = "Write to this file, which appears only once it is whole.")
    @Nullable
    Path output;

    @Option(
            names = "--escape-formulas",
            order = 6,
            description = "In CSV, put ' before text that a spreadsheet would run.")
    boolean escapeFormulas;

    @Override
    void run(Terminal terminal) {
        require(
                !follow || (output == null && (format == null || format == FileFormat.JSONL)),
                "--follow prints JSON lines, and takes no --output or other --format.");
        FileFormat chosen = follow ? FileFormat.JSONL : RowPrinter.format(format, output, terminal);
        SiltContext context = context();
        try (Counted rows =
                        new Counted(changes(DeltaTable.open(location, context)).batches());
                Destination destination = new Destination(terminal, output);
                Resources resources = context.resources(() -> false)) {
            boolean onlyCounts = json && format == null && output == null && !follow;
            if (follow || onlyCounts) {
                // Each batch is printed on its own, since a printer reads ahead and the next may be long in coming.
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    if (follow) {
                        RowPrinter.print(
                                BatchSource.of(rows.schema(), List.of(batch)), chosen, false, destination, resources);
                    }
                }
            } else {
                RowPrinter.print(rows, chosen, escapeFormulas, destination, resources);
            }
            Map<String, @Nullable Object> metrics = Json.object("rows", rows.count);
            if (output != null || onlyCounts) {
                report(terminal, "Wrote " + Amounts.count(rows.count, "change") + " to " + output + ".", metrics);
            } else if (json) {
                terminal.note(json(metrics));
            }
        } catch (IOException e) {
            throw SiltException.io("write " + output, e);
        }
    }

    private Changes changes(DeltaTable table) {
        Changes changes = from == null
                ? table.changesFrom(follow ? table.snapshot().version() + 1 : 0)
                : isVersion(from) ? table.changesFrom(Long.parseLong(from)) : table.changesFrom(time("--from", from));
        if (to != null) {
            changes = isVersion(to) ? changes.toVersion(Long.parseLong(to)) : changes.toTimestamp(time("--to", to));
        }
        return follow ? changes.follow(POLL_INTERVAL) : changes;
    }

    private static boolean isVersion(String text) {
        return text.matches("\\d{1,18}");
    }

    private static Instant time(String option, String text) {
        if (ValueText.parse(TimestampType.TIMESTAMP, text) instanceof Instant time) {
            return time;
        }
        throw new UsageException(option + " is a version, or a time such as 2024-01-31T09:30:00Z.");
    }

    private static final class Counted implements BatchSource {
        private final BatchSource source;
        private long count;

        Counted(BatchSource source) {
            this.source = source;
        }

        @Override
        public StructType schema() {
            return source.schema();
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = source.next();
            count += batch == null ? 0 : batch.size();
            return batch;
        }

        @Override
        public void close() {
            source.close();
        }
    }
}
