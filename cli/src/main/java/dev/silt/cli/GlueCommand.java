package dev.silt.cli;

import dev.silt.aws.glue.GlueCatalog;
import dev.silt.aws.glue.SyncResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.model.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Registers a table in AWS Glue, or creates a crawler for it, through {@link GlueCatalog}. */
@Command(name = "silt glue", description = "Puts a table on S3 into the Glue catalog, for Athena.")
final class GlueCommand extends Subcommand {
    enum Action {
        SYNC,
        CRAWLER
    }

    @Parameters(
            index = "0",
            paramLabel = "sync|crawler",
            description = "sync creates or updates the entry. crawler creates a crawler that does.")
    Action action = Action.SYNC;

    @Parameters(index = "1", paramLabel = "TABLE", description = "An s3:// URI.")
    String location = "";

    @Option(
            names = "--database",
            order = 1,
            required = true,
            paramLabel = "NAME",
            description = "Created if it is missing.")
    String database = "";

    @Option(
            names = "--name",
            order = 2,
            paramLabel = "NAME",
            description = "The entry's or crawler's name. Default: the folder's.")
    @Nullable
    String name;

    @Option(names = "--role", order = 3, paramLabel = "ARN", description = "The IAM role in which the crawler runs.")
    @Nullable
    String role;

    @Option(
            names = "--schedule",
            order = 4,
            paramLabel = "CRON",
            description = "When the crawler runs, as in \"cron(0 * * * ? *)\".")
    @Nullable
    String schedule;

    @Override
    void run(Terminal terminal) {
        require(action == Action.SYNC || role != null, "A crawler needs --role.");
        require(
                action == Action.CRAWLER || (role == null && schedule == null),
                "--role and --schedule are for a crawler.");
        DeltaTable table = DeltaTable.open(location, context());
        String folder = table.location().substring(table.location().lastIndexOf('/') + 1);
        String chosen = name == null ? folder.replaceAll("\\W", "_") : name;
        try (GlueCatalog catalog = GlueCatalog.open(table.context())) {
            if (role != null) {
                String change = word(catalog.createCrawler(table, database, chosen, role, schedule));
                report(
                        terminal,
                        "The crawler " + chosen + " is " + change + ".",
                        Json.object("crawler", chosen, "change", change));
                return;
            }
            SyncResult result = catalog.sync(table, database, chosen);
            result.warnings().forEach(terminal::note);
            String change = word(result.change());
            report(
                    terminal,
                    result.table() + " is " + change + ", with the schema of version " + result.version() + ".",
                    Json.object(
                            "table",
                            result.table(),
                            "change",
                            change,
                            "version",
                            result.version(),
                            "warnings",
                            result.warnings()));
        }
    }

    private static String word(SyncResult.Change change) {
        return change.name().toLowerCase(Locale.ROOT);
    }
}
