package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.log.TableLog;
import dev.silt.table.masks.Masking;
import dev.silt.table.metrics.Listeners;
import dev.silt.table.metrics.MetricsListener;
import dev.silt.table.names.CatalogRegistry;
import dev.silt.table.names.CatalogSettings;
import dev.silt.table.storage.Storage;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that tables are opened with: storage options, credentials, catalogs, threads and memory. Start from
 * {@link #defaults}. A context is immutable, and each {@code with} method returns a copy. Tables that share a context
 * share its memory budget.
 */
public final class SiltContext {
    /**
     * Limits the threads for a small budget, since each has page buffers and dictionaries that the budget does not
     * count.
     */
    private static final long BUDGET_PER_THREAD = 24 << 20;

    private final Map<String, String> storageOptions;
    private final @Nullable CredentialSource credentials;
    private final Executor executor;
    private final int threads;
    private final MemoryBudget budget;
    private final Path spillFolder;
    private final Clock clock;
    private final @Nullable String maskKey;
    private final CatalogRegistry catalogs;
    private final Listeners listeners;

    private SiltContext(
            Map<String, String> storageOptions,
            @Nullable CredentialSource credentials,
            Executor executor,
            int threads,
            MemoryBudget budget,
            Path spillFolder,
            Clock clock,
            CatalogRegistry catalogs,
            Listeners listeners,
            @Nullable String maskKey) {
        this.maskKey = maskKey;
        this.storageOptions = storageOptions;
        this.credentials = credentials;
        this.executor = executor;
        this.threads = threads;
        this.budget = budget;
        this.spillFolder = spillFolder;
        this.clock = clock;
        this.catalogs = catalogs;
        this.listeners = listeners;
    }

    /**
     * The default context: one thread for each core, a memory budget of 40% of the maximum heap that all default
     * contexts share, and the system's temporary folder for spill files. It has no storage options, catalogs or
     * listeners.
     */
    public static SiltContext defaults() {
        try (Resources defaults = Resources.defaults()) {
            return new SiltContext(
                    Map.of(),
                    null,
                    Workers.sharedExecutor(),
                    defaults.workers().threads(),
                    defaults.budget(),
                    defaults.spillFolder(),
                    Clock.systemUTC(),
                    CatalogRegistry.EMPTY,
                    Listeners.NONE,
                    null);
        }
    }

    /**
     * Replaces all storage options, such as an object store's endpoint and credentials. They go to the connector that a
     * table's URI scheme selects, which checks them when the table is opened.
     */
    public SiltContext withStorageOptions(Map<String, String> options) {
        return new SiltContext(
                Map.copyOf(options),
                credentials,
                executor,
                threads,
                budget,
                spillFolder,
                clock,
                catalogs,
                listeners,
                maskKey);
    }

    /**
     * Signs every request to S3, Azure or GCS with short-lived credentials from a source, such as a catalog, and renews
     * them as they expire, also in the middle of a write. They replace any credentials in the storage options or the
     * environment. Tables on local disk ignore the source, and those on a Hadoop file system are refused.
     */
    public SiltContext withCredentials(CredentialSource source) {
        return new SiltContext(
                storageOptions, source, executor, threads, budget, spillFolder, clock, catalogs, listeners, maskKey);
    }

    /**
     * Sets the executor for parallel work. The default is a pool that the whole process shares. The calling thread runs
     * tasks too, so a busy or small executor slows an operation but cannot deadlock it.
     */
    public SiltContext withExecutor(Executor newExecutor) {
        return new SiltContext(
                storageOptions,
                credentials,
                newExecutor,
                threads,
                budget,
                spillFolder,
                clock,
                catalogs,
                listeners,
                maskKey);
    }

    /**
     * Sets the maximum number of threads for one operation, including the caller's. The default is the number of cores.
     * A small memory budget lowers it.
     *
     * @throws InvalidCallException if the count is less than 1
     */
    public SiltContext withThreads(int count) {
        if (count < 1) {
            throw new InvalidCallException("The number of threads must be at least 1, not " + count + ".");
        }
        return new SiltContext(
                storageOptions, credentials, executor, count, budget, spillFolder, clock, catalogs, listeners, maskKey);
    }

    /**
     * Sets a new memory budget, in bytes, that all operations of the returned context share. When it is used up, they
     * flush files or spill rows to disk. The default is 40% of the maximum heap.
     *
     * @throws InvalidCallException if the budget is not positive
     */
    public SiltContext withMemoryBudget(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The memory budget must be positive, not " + bytes + ".");
        }
        return new SiltContext(
                storageOptions,
                credentials,
                executor,
                threads,
                new MemoryBudget(bytes),
                spillFolder,
                clock,
                catalogs,
                listeners,
                maskKey);
    }

    /**
     * Sets the folder for rows that exceed the memory budget. The default is {@code java.io.tmpdir}. An operation
     * deletes its spill files when it ends.
     */
    public SiltContext withSpillFolder(Path folder) {
        return new SiltContext(
                storageOptions, credentials, executor, threads, budget, folder, clock, catalogs, listeners, maskKey);
    }

    /**
     * Sets the clock for commit timestamps, retention, time limits and an appender's delay and retries. The default is
     * the system clock.
     */
    public SiltContext withClock(Clock newClock) {
        return new SiltContext(
                storageOptions,
                credentials,
                executor,
                threads,
                budget,
                spillFolder,
                newClock,
                catalogs,
                listeners,
                maskKey);
    }

    /**
     * Sets the secret key of the mask {@code hash}. The default is the environment variable {@code SILT_MASK_KEY}. The
     * key is never stored. It must have at least 16 characters, which is checked when an operation needs it.
     */
    public SiltContext withMaskKey(String key) {
        return new SiltContext(
                storageOptions, credentials, executor, threads, budget, spillFolder, clock, catalogs, listeners, key);
    }

    /**
     * Adds a listener for the commits, scans, checkpoints, compactions and appenders of the tables that are opened with
     * the returned context.
     */
    public SiltContext withListener(MetricsListener listener) {
        return new SiltContext(
                storageOptions,
                credentials,
                executor,
                threads,
                budget,
                spillFolder,
                clock,
                catalogs,
                listeners.with(listener),
                maskKey);
    }

    /**
     * Adds a catalog, or replaces the one of this name. Its tables are then called {@code name.schema.table} wherever a
     * location can stand. The settings are checked when it is first used.
     *
     * @param settings {@code type}, which is {@code folder}, {@code unity} or {@code glue}, and those of that type
     * @throws InvalidCallException if the name has characters other than letters, digits, underscores and hyphens
     */
    public SiltContext withCatalog(String name, Map<String, String> settings) {
        return with(catalogs.with(name, settings));
    }

    /** As {@link #withCatalog(String, Map)}, for a catalog of your own. */
    public SiltContext withCatalog(String name, Catalog catalog) {
        return with(catalogs.with(name, catalog));
    }

    /**
     * Adds the catalogs that the {@code silt} command would use: those of a settings file, overridden by the
     * environment's {@code SILT_CATALOG_} variables.
     *
     * @param file null for the one that {@code SILT_SETTINGS} names, or else {@code ~/.config/silt/settings.properties}
     *     if it exists
     * @throws InvalidCallException if the file is malformed
     * @throws StorageException if the file cannot be read
     */
    public SiltContext withCatalogSettings(@Nullable Path file) {
        CatalogRegistry all = catalogs;
        for (Map.Entry<String, Map<String, String>> catalog :
                CatalogSettings.read(file, System.getenv()).entrySet()) {
            all = all.with(catalog.getKey(), catalog.getValue());
        }
        return with(all);
    }

    /** Lists, registers and drops the names in this context's catalogs. */
    public Catalogs catalogs() {
        return new Catalogs(this);
    }

    SiltContext with(CatalogRegistry registry) {
        return new SiltContext(
                storageOptions,
                credentials,
                executor,
                threads,
                budget,
                spillFolder,
                clock,
                registry,
                listeners,
                maskKey);
    }

    CatalogRegistry registry() {
        return catalogs;
    }

    @Nullable
    CredentialSource credentials() {
        return credentials;
    }

    Masking masking() {
        return new Masking(maskKey);
    }

    Clock clock() {
        return clock;
    }

    Map<String, String> storageOptions() {
        return storageOptions;
    }

    /** The threads, memory budget and spill folder for one operation. The caller closes them. */
    Resources resources(BooleanSupplier cancelled) {
        int affordable = (int) Math.min(threads, Math.max(2, budget.total() / BUDGET_PER_THREAD));
        return new Resources(new Workers(executor, affordable, cancelled), budget, spillFolder);
    }

    Storage storage(String location) {
        return Storage.at(location, storageOptions, credentials);
    }

    TableLog log(Storage storage) {
        return new TableLog(storage, clock, () -> resources(() -> false), listeners);
    }
}
