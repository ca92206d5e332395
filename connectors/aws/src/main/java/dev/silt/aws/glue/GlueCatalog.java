package dev.silt.aws.glue;

import dev.silt.aws.AwsErrors;
import dev.silt.aws.AwsOptions;
import dev.silt.aws.glue.SyncResult.Change;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.glue.model.CrawlerTargets;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DeltaTarget;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** The Glue catalog of the account and region that a context's storage options lead to. Safe for many threads. */
public final class GlueCatalog implements AutoCloseable {
    private static final int ROUNDS = 5;
    static final String MISSING = "EntityNotFoundException";
    private static final String EXISTS = "AlreadyExistsException";

    private final SdkHttpClient http;
    private final GlueClient glue;

    private GlueCatalog(AwsOptions options) {
        GlueClientBuilder builder = GlueClient.builder();
        options.configure(builder, "glue.endpoint");
        http = options.newHttpClient();
        glue = builder.httpClient(http).build();
    }

    public static GlueCatalog open(SiltContext context) {
        try {
            return new GlueCatalog(AwsOptions.of(Internals.storageOptions(context)));
        } catch (SdkException e) {
            throw StorageException.of("open the Glue catalog", AwsErrors.explain(e, "Glue"));
        }
    }

    /**
     * Creates a table's entry, and its database if need be, or brings the entry's columns into step. An entry for
     * anything else is refused.
     */
    public SyncResult sync(DeltaTable table, String database, String name) {
        String parent = fold(database);
        AtomicReference<TableState> read = new AtomicReference<>();
        Supplier<TableMetadata> latest = () ->
                read.updateAndGet(earlier -> Internals.state(table.snapshot())).metadata();
        Change change = put(parent, fold(name), onS3(table.location()), latest, true);
        TableState state = Objects.requireNonNull(read.get());
        return new SyncResult(parent + "." + fold(name), change, state.version(), AthenaWarnings.of(state));
    }

    /**
     * Creates a crawler that keeps a native Delta entry for the table in a database. It is not started. A crawler of
     * that name is updated if it has this table as its one Delta target, and otherwise refused.
     *
     * @param role the IAM role in which the crawler runs
     * @param schedule such as {@code cron(0 * * * ? *)}, or null to run it on demand
     */
    public Change createCrawler(
            DeltaTable table, String database, String name, String role, @Nullable String schedule) {
        String location = onS3(table.location()) + "/";
        String parent = fold(database);
        CrawlerTargets targets = CrawlerTargets.builder()
                .deltaTargets(DeltaTarget.builder()
                        .deltaTables(location)
                        .createNativeDeltaTable(true)
                        .writeManifest(false)
                        .build())
                .build();
        requireDatabase(parent);
        if (call(
                        "CreateCrawler",
                        EXISTS,
                        () -> glue.createCrawler(create -> create.name(name)
                                .role(role)
                                .databaseName(parent)
                                .schedule(schedule)
                                .targets(targets)))
                .isPresent()) {
            return Change.CREATED;
        }
        boolean own = call(
                        "GetCrawler",
                        null,
                        () -> glue.getCrawler(get -> get.name(name)).crawler().targets())
                .filter(old -> old.deltaTargets().size() == 1
                        && old.deltaTargets().get(0).deltaTables().equals(List.of(location)))
                .filter(old -> old.s3Targets().isEmpty())
                .isPresent();
        if (!own) {
            throw new InvalidCallException(
                    "The crawler " + name + " exists already, for other data. Choose another name.");
        }
        call(
                "UpdateCrawler",
                null,
                () -> glue.updateCrawler(update ->
                        update.name(name).role(role).databaseName(parent).schedule(schedule)));
        return Change.UPDATED;
    }

    @Override
    public void close() {
        glue.close();
        http.close();
    }

    GlueClient client() {
        return glue;
    }

    Optional<Table> entry(String database, String name) {
        return call(
                "GetTable",
                MISSING,
                () -> glue.getTable(get -> get.databaseName(database).name(name))
                        .table());
    }

    Optional<Database> database(String name) {
        return call(
                "GetDatabase",
                MISSING,
                () -> glue.getDatabase(get -> get.name(name)).database());
    }

    /** Returns false if the database exists already. */
    boolean createDatabase(String name) {
        return call(
                        "CreateDatabase",
                        EXISTS,
                        () -> glue.createDatabase(create -> create.databaseInput(input -> input.name(name))))
                .isPresent();
    }

    /** Brings an entry into step with a table's metadata, and refuses an entry for anything else. */
    Change put(String database, String name, String location, Supplier<TableMetadata> metadata, boolean mayCreate) {
        for (int round = 0; round < ROUNDS; round++) {
            // The entry is read first, so that a writer with an older schema loses the update.
            Optional<Table> old = entry(database, name);
            if (old.isEmpty() && !mayCreate) {
                return Change.UNCHANGED;
            } else if (old.isPresent() && !CatalogEntry.describes(old.get(), location)) {
                throw new InvalidCallException(
                        database + "." + name + " is in Glue already, and is not the Delta table at " + location
                                + ". Choose another name, or drop that entry.");
            }
            TableInput wanted = CatalogEntry.of(
                    name, location, metadata.get(), old.orElse(Table.builder().build()));
            Optional<Change> change = old.isEmpty() ? create(database, wanted) : update(database, old.get(), wanted);
            if (change.isPresent()) {
                return change.get();
            }
        }
        throw new StorageException(
                "Could not sync " + database + "." + name + ": others keep changing the entry.", null, true);
    }

    private Optional<Change> create(String database, TableInput entry) {
        requireDatabase(database);
        return call(
                        "CreateTable",
                        EXISTS,
                        () -> glue.createTable(
                                create -> create.databaseName(database).tableInput(entry)))
                .map(done -> Change.CREATED);
    }

    private Optional<Change> update(String database, Table old, TableInput entry) {
        if (CatalogEntry.isInStep(old, entry)) {
            return Optional.of(Change.UNCHANGED);
        }
        return call(
                        "UpdateTable",
                        "ConcurrentModificationException",
                        () -> glue.updateTable(update -> update.databaseName(database)
                                .tableInput(entry)
                                .versionId(old.versionId())
                                .skipArchive(true)))
                .map(done -> Change.UPDATED);
    }

    private void requireDatabase(String name) {
        if (database(name).isEmpty()) {
            createDatabase(name);
        }
    }

    /** The reply, or nothing if Glue answers with the expected error. */
    static <T> Optional<T> call(String action, @Nullable String expectedError, Supplier<T> request) {
        try {
            return Optional.ofNullable(request.get());
        } catch (SdkException e) {
            if (AwsErrors.code(e).equals(expectedError)) {
                return Optional.empty();
            }
            throw StorageException.of("call Glue's " + action, AwsErrors.explain(e, "glue:" + action));
        }
    }

    static String onS3(String location) {
        if (!location.matches("s3[an]?://.*")) {
            throw new InvalidCallException(location + " is not on S3, so Glue and Athena cannot read it.");
        }
        return location.replaceFirst("^s3[an]:", "s3:");
    }

    static String fold(String name) {
        if (!name.matches("[\\w-]{1,255}")) {
            throw new InvalidCallException(
                    "\"" + name + "\" cannot be a name in Glue. Use letters, digits and underscores.");
        }
        return name.toLowerCase(Locale.ROOT);
    }
}
