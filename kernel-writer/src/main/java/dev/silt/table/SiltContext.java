package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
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

/** What tables may use, and how they reach their storage. Immutable; tables that share one share its memory budget. */
public final class SiltContext {
    /** Each thread has pages and dictionaries of its own, which the budget does not count. */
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

    /** All cores, a share of the heap that the whole process has in common, and the system's temporary folder. */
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

    /** Settings for the storage that a table's URI scheme selects, in place of all that this context has. */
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
     * Signs every request to S3, Azure or GCS with short-lived credentials from a source, such as a catalog, and renews them as
     * they expire, also in the middle of a write. They replace any credentials in the storage options or the environment.
     * Tables on local disk ignore the source, and those on a Hadoop file system are refused.
     */
    public SiltContext withCredentials(CredentialSource source) {
        return new SiltContext(
                storageOptions, source, executor, threads, budget, spillFolder, clock, catalogs, listeners, maskKey);
    }

    /** Where parallel work runs. The calling thread works too, so a busy or small executor only slows an operation. */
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

    /** The most threads that one operation uses, the caller's included. */
    public SiltContext withThreads(int count) {
        if (count < 1) {
            throw new InvalidCallException("The number of threads must be at least 1, not " + count + ".");
        }
        return new SiltContext(
                storageOptions, credentials, executor, count, budget, spillFolder, clock, catalogs, listeners, maskKey);
    }

    /** The bytes that all operations of this context may hold at once. Past it they flush or spill. */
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

    /** Where rows go that exceed the memory budget. The files there are removed when the operation ends. */
    public SiltContext withSpillFolder(Path folder) {
        return new SiltContext(
                storageOptions, credentials, executor, threads, budget, folder, clock, catalogs, listeners, maskKey);
    }

    /** The clock for the times in commits, for retention and for an appender's delay and retries. */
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

    /** The secret of the mask {@code hash}, of at least 16 characters, in place of {@code SILT_MASK_KEY}. It is never stored. */
    public SiltContext withMaskKey(String key) {
        return new SiltContext(
                storageOptions, credentials, executor, threads, budget, spillFolder, clock, catalogs, listeners, key);
    }

    /** Adds a listener that hears of the commits, scans, upkeep and appenders of the tables that are opened with the new context. */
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
     */
    public SiltContext withCatalog(String name, Map<String, String> settings) {
        return with(catalogs.with(name, settings));
    }

    /** As {@link #withCatalog(String, Map)}, for a catalog of your own. */
    public SiltContext withCatalog(String name, Catalog catalog) {
        return with(catalogs.with(name, catalog));
    }

    /**
     * Adds the catalogs that the command has: those of a settings file, with the environment's {@code SILT_CATALOG_} variables
     * over it. Throws {@link InvalidCallException} if the file is malformed.
     *
     * @param file null for the one that {@code SILT_SETTINGS} names, or else {@code ~/.config/silt/settings.properties} if it exists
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

    /** The resources of one operation, which closes them. */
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
