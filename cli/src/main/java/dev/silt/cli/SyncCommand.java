package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.sql.sync.Sync;
import dev.silt.sql.sync.SyncResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a {@link Sync}, once or continuously. */
@Command(name = "silt sync", description = "Keeps one table up to date from another, exactly once.")
final class SyncCommand extends Subcommand {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    @Parameters(index = "0", paramLabel = "SOURCE", description = "The table to read.")
    String source = "";

    @Parameters(
            index = "1",
            paramLabel = "TARGET",
            description = "The table to fill. It stores --on, --select, --where and --mask for later runs.")
    String target = "";

    @Option(
            names = "--on",
            order = 1,
            paramLabel = "A,B",
            description = "The target's key columns, by which updates and deletes are applied too.")
    @Nullable
    String keys;

    @Option(
            names = "--select",
            order = 2,
            paramLabel = "SQL",
            description = "The target's columns, such as 'id, lower(email) AS email'. Default: *.")
    @Nullable
    String select;

    @Option(names = "--where", order = 3, paramLabel = "SQL", description = "Only the rows that meet this condition.")
    @Nullable
    String where;

    @Option(names = "--follow", order = 4, description = "Keep applying new commits until Ctrl-C.")
    boolean follow;

    @Option(
            names = "--copy-again",
            order = 5,
            description = "First replace the target's rows with a new copy, as after a change of --select.")
    boolean copyAgain;

    @Mixin
    MaskOption masks = new MaskOption();

    @Override
    void run(Terminal terminal) {
        require(keys == null || !CommaList.split(keys).isEmpty(), "--on needs at least one column.");
        SiltContext context = context();
        Sync sync = Sync.of(DeltaTable.open(source, context), DeltaTable.at(target, context));
        if (keys != null) {
            sync.on(CommaList.split(keys).toArray(new String[0]));
        }
        if (select != null) {
            sync.select(select);
        }
        if (where != null) {
            sync.where(where);
        }
        masks.applyTo(sync::mask);
        if (copyAgain) {
            sync.copyAgain();
        }
        if (follow) {
            sync.follow(POLL_INTERVAL)
                    .onCommit(commit -> report(terminal, describe(commit) + ".", commit.toMap()))
                    .run();
            return;
        }
        SyncResult result;
        try (Progress progress = new Progress(terminal, "Syncing")) {
            result = sync.onProgress(done -> progress.update(done.rows(), done.share()))
                    .run();
        }
        report(
                terminal,
                result.commits() == 0
                        ? "Version " + result.version() + " is up to date with the source's version "
                                + result.sourceVersion() + "."
                        : describe(result) + ", in " + Amounts.seconds(elapsed()) + ".",
                result.toMap());
    }

    private static String describe(SyncResult result) {
        return "Version " + result.version() + ": inserted " + Figures.count(result.rowsInserted(), "row")
                + ", updated " + Figures.number(result.rowsUpdated()) + " and deleted "
                + Figures.number(result.rowsDeleted()) + ", up to the source's version " + result.sourceVersion();
    }
}
