package dev.silt.cli;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.compaction.health.Figures;
import dev.silt.table.Changes;
import dev.silt.table.DeltaTable;
import dev.silt.table.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a table's change data feed, for a range of versions or continuously. */
@Command(name = "silt changes", description = "Prints the rows that commits inserted, deleted and updated.")
final class ChangesCommand extends TableCommand {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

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

    @Option(names = "--where", order = 4, paramLabel = "SQL", description = "Only the rows that meet this condition.")
    @Nullable
    String where;

    @Option(
            names = "--columns",
            order = 4,
            paramLabel = "A,B",
            description = "Only these columns or fields, which may include _change_type.")
    @Nullable
    String columns;

    @Option(names = "--max-commits", order = 5, paramLabel = "N", description = "Stop after this many commits.")
    long maxCommits = Long.MAX_VALUE;

    @Option(
            names = "--max-bytes",
            order = 5,
            paramLabel = "SIZE",
            converter = Amounts.Size.class,
            description = "Stop after the commit at which the files read reach this size.")
    long maxBytes = Long.MAX_VALUE;

    @Option(
            names = "--commit-ends",
            order = 5,
            description = "Print JSON lines, with {\"_commit_end\":N} after the rows of version N.")
    boolean commitEnds;

    @Mixin
    OutputOptions output = new OutputOptions();

    private @Nullable Long lastVersion;

    @Override
    void run(Terminal terminal) {
        boolean streams = follow || commitEnds;
        require(maxCommits >= 1, "--max-commits must be at least 1.");
        require(
                !streams || (output.file == null && (output.format == null || output.format == FileFormat.JSONL)),
                (follow ? "--follow" : "--commit-ends")
                        + " prints JSON lines, and takes no --output or other --format.");
        FileFormat chosen = streams ? FileFormat.JSONL : output.format(terminal);
        boolean onlyCounts = json && !output.isGiven() && !streams;
        DeltaTable table = open();
        long count = 0;
        Changes changes = changes(table).onCommitEnd(version -> {
            lastVersion = version;
            if (commitEnds) {
                terminal.println(Json.write(Json.object("_commit_end", version)));
            }
        });
        try (BatchSource rows = changes.batches()) {
            if (streams || onlyCounts) {
                // Print each batch separately. The printer reads ahead, and would hold rows back until the next commit
                // arrives.
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    count += batch.size();
                    if (streams) {
                        output.print(BatchSource.of(rows.schema(), List.of(batch)), chosen, table.context(), terminal);
                    }
                }
            } else {
                count = output.print(rows, chosen, table.context(), terminal);
            }
        }
        Map<String, @Nullable Object> metrics = Json.object("rows", count, "lastVersion", lastVersion);
        if (output.file != null || onlyCounts) {
            report(terminal, "Wrote " + Figures.count(count, "change") + " to " + output.file + ".", metrics);
        } else if (json) {
            terminal.note(json(metrics));
        }
    }

    private Changes changes(DeltaTable table) {
        Changes changes = from == null
                ? table.changesFrom(follow ? table.snapshot().version() + 1 : 0)
                : isVersion(from) ? table.changesFrom(Long.parseLong(from)) : table.changesFrom(time("--from", from));
        if (to != null) {
            changes = isVersion(to) ? changes.toVersion(Long.parseLong(to)) : changes.toTimestamp(time("--to", to));
        }
        if (where != null) {
            changes.where(where);
        }
        if (columns != null) {
            changes.select(CommaList.split(columns));
        }
        changes.maxCommits(maxCommits).maxBytes(maxBytes);
        return follow ? changes.follow(POLL_INTERVAL) : changes;
    }

    private static boolean isVersion(String text) {
        return text.matches("\\d{1,18}");
    }

    private static Instant time(String option, String text) {
        return instant(text, option + " is a version, or");
    }
}
