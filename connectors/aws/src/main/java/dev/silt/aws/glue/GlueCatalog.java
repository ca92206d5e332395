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

/**
 * Registers Delta tables in the AWS Glue catalog, so that Athena finds them. It is thread-safe. Close it to release its
 * connections.
 */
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

    /**
     * Opens the Glue catalog of the account and region in a context's storage options. What those do not set comes from
     * the AWS SDK's defaults.
     *
     * @throws InvalidCallException if a storage option is misspelled or invalid
     * @throws StorageException if the client cannot be set up, as when no region is set
     */
    public static GlueCatalog open(SiltContext context) {
        try {
            return new GlueCatalog(AwsOptions.of(Internals.storageOptions(context)));
        } catch (SdkException e) {
            throw StorageException.of("open the Glue catalog", AwsErrors.explain(e, "Glue"));
        }
    }

    /**
     * Creates a table's Glue entry, and its database if that is missing, or updates the entry to the table's latest
     * schema. If someone else changes the entry meanwhile, it reads it and tries again, five times in all.
     *
     * @throws InvalidCallException if the table is not on S3, a name is not valid in Glue, or the name belongs to
     *     another table
     * @throws StorageException if Glue fails, or the entry keeps changing
     */
    public SyncResult sync(DeltaTable table, String database, String name) {
        String parent = glueName(database);
        AtomicReference<TableState> read = new AtomicReference<>();
        Supplier<TableMetadata> latest = () ->
                read.updateAndGet(earlier -> Internals.state(table.snapshot())).metadata();
        Change change = put(parent, glueName(name), onS3(table.location()), latest, true);
        TableState state = Objects.requireNonNull(read.get());
        return new SyncResult(parent + "." + glueName(name), change, state.version(), AthenaWarnings.of(state));
    }

    /**
     * Creates a Glue crawler that maintains a native Delta entry for the table in a database, and does not start it. An
     * existing crawler of that name is updated if this table is its only Delta target and it has no S3 target.
     *
     * @param role the IAM role in which the crawler runs
     * @param schedule such as {@code cron(0 * * * ? *)}, or null to run it on demand
     * @throws InvalidCallException if the table is not on S3, or a crawler of that name exists for other data
     * @throws StorageException if Glue fails
     */
    public Change createCrawler(
            DeltaTable table, String database, String name, String role, @Nullable String schedule) {
        String location = onS3(table.location()) + "/";
        String parent = glueName(database);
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

    /** Creates or updates an entry to match a table's metadata. It rejects an entry that describes another table. */
    Change put(String database, String name, String location, Supplier<TableMetadata> metadata, boolean mayCreate) {
        for (int round = 0; round < ROUNDS; round++) {
            // The entry is read before the table's metadata. If another writer stores a newer schema in between, this
            // update fails Glue's version check and cannot overwrite it.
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
        if (CatalogEntry.isUpToDate(old, entry)) {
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

    /** Makes a request. Returns nothing if Glue answers with the expected error code, and throws for any other. */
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

    static String glueName(String name) {
        if (!name.matches("[\\w-]{1,255}")) {
            throw new InvalidCallException(
                    "\"" + name + "\" cannot be a name in Glue. Use letters, digits and underscores.");
        }
        return name.toLowerCase(Locale.ROOT);
    }
}
