package dev.silt.columnar.task;

import dev.silt.columnar.memory.MemoryBudget;
import java.nio.file.Path;

/**
 * What one operation may use. Closing it ends the operation's parallel work.
 *
 * @param spillFolder where temporary files go
 */
public record Resources(Workers workers, MemoryBudget budget, Path spillFolder) implements AutoCloseable {
    private static final MemoryBudget SHARED_BUDGET = MemoryBudget.shareOfHeap();

    /** All cores, the budget that the process shares, and the system's temporary folder. */
    public static Resources defaults() {
        Workers workers =
                new Workers(Workers.sharedExecutor(), Runtime.getRuntime().availableProcessors(), () -> false);
        return new Resources(workers, SHARED_BUDGET, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public Resources withBudget(long bytes) {
        return new Resources(workers, new MemoryBudget(bytes), spillFolder);
    }

    @Override
    public void close() {
        workers.close();
    }
}
