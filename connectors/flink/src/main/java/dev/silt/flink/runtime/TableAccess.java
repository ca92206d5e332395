package dev.silt.flink.runtime;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.names.CatalogRegistry;
import dev.silt.table.names.FullName;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a task needs to open a table. It is serialized in the job graph, and never in a checkpoint.
 *
 * @param location the table's location, or its name if there is a catalog
 */
public record TableAccess(
        String location,
        @Nullable CatalogRegistry catalog,
        Map<String, String> storageOptions,
        @Nullable CredentialSource credentials)
        implements Serializable {
    private static final ConfigOption<MemorySize> MEMORY =
            ConfigOptions.key("silt.slot.memory").memoryType().noDefaultValue();
    private static final ConfigOption<Integer> THREADS =
            ConfigOptions.key("silt.slot.threads").intType().noDefaultValue();

    /**
     * The context of each task slot, keyed by the slot's memory manager, so that its operators share one memory budget.
     */
    private static final Map<MemoryManager, SiltContext> SLOTS = Collections.synchronizedMap(new WeakHashMap<>());

    public static TableAccess of(DeltaTable table) {
        CredentialSource credentials = Internals.credentials(table.context());
        if (credentials != null && !(credentials instanceof Serializable)) {
            throw new InvalidCallException("The CredentialSource of " + table.location()
                    + " must implement Serializable, because each of Flink's tasks renews its own credentials.");
        }
        CatalogRegistry catalog = table.name()
                .map(name -> Internals.catalogs(table.context())
                        .portable(FullName.parse(name).catalog()))
                .orElse(null);
        return new TableAccess(
                table.name().orElse(table.location()), catalog, Internals.storageOptions(table.context()), credentials);
    }

    /** Opens the table with the threads and memory budget of the task's slot. */
    public DeltaTable open(Environment task) {
        SiltContext slot = SLOTS.computeIfAbsent(
                task.getMemoryManager(), unused -> slotContext(task.getTaskManagerInfo(), task.getJobConfiguration()));
        SiltContext context = slot.withStorageOptions(storageOptions);
        context = credentials == null ? context : context.withCredentials(credentials);
        return catalog == null
                ? DeltaTable.open(location, context)
                : Internals.open(FullName.parse(location), Internals.withCatalogs(context, catalog));
    }

    /** Leaves out the options, which may hold credentials. */
    @Override
    public String toString() {
        return location;
    }

    private static SiltContext slotContext(TaskManagerRuntimeInfo manager, ReadableConfig job) {
        int slots = Math.max(1, manager.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS));
        return SiltContext.defaults()
                .withMemoryBudget(job.getOptional(MEMORY)
                        .map(MemorySize::getBytes)
                        .orElse(MemoryBudget.shareOfHeap().total() / slots))
                .withThreads(job.getOptional(THREADS)
                        .orElse(Math.max(1, Runtime.getRuntime().availableProcessors() / slots)))
                .withSpillFolder(manager.getTmpWorkingDirectory().toPath());
    }
}
