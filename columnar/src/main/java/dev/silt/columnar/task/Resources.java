package dev.silt.columnar.task;

import dev.silt.columnar.InputContext;
import dev.silt.columnar.memory.MemoryBudget;
import java.nio.file.Path;

/**
 * The threads, memory and spill folder that one operation may use. Closing it ends the operation's parallel work.
 *
 * @param spillFolder where temporary files go
 * @param beforeLargeRow runs before a large row is read. If several tasks share the heap, it waits for the others
 *     or throws.
 */
public record Resources(Workers workers, MemoryBudget budget, Path spillFolder, Runnable beforeLargeRow)
        implements InputContext, AutoCloseable {
    private static final MemoryBudget SHARED_BUDGET = MemoryBudget.shareOfHeap();

    /** The resources of work that has the heap to itself. */
    public Resources(Workers workers, MemoryBudget budget, Path spillFolder) {
        this(workers, budget, spillFolder, () -> {});
    }

    /** All cores, the budget that the process shares, and the system's temporary folder. */
    public static Resources defaults() {
        Workers workers =
                new Workers(Workers.sharedExecutor(), Runtime.getRuntime().availableProcessors(), () -> false);
        return new Resources(workers, SHARED_BUDGET, Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Returns the resources behind a context. A user's own context gets the shared threads and a separate budget. */
    public static Resources of(InputContext context) {
        if (context instanceof Resources resources) {
            return resources;
        }
        Workers workers = new Workers(Workers.sharedExecutor(), context.threads(), () -> {
            context.checkCancelled();
            return false;
        });
        return new Resources(workers, new MemoryBudget(context.memoryBudget()), context.spillFolder());
    }

    @Override
    public int threads() {
        return workers.threads();
    }

    @Override
    public long memoryBudget() {
        return budget.total();
    }

    @Override
    public void checkCancelled() {
        workers.checkCancelled();
    }

    public Resources withBudget(long bytes) {
        return new Resources(workers, new MemoryBudget(bytes), spillFolder, beforeLargeRow);
    }

    public Resources withBeforeLargeRow(Runnable action) {
        return new Resources(workers, budget, spillFolder, action);
    }

    @Override
    public void close() {
        workers.close();
    }
}
