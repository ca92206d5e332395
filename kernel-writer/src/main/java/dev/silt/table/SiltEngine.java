package dev.silt.table;

import dev.silt.table.engine.StorageEngine;
import dev.silt.table.engine.TableStores;
import io.delta.kernel.engine.Engine;

/**
 * An engine for Delta Kernel's own API that needs no Hadoop. With it, Kernel reads, writes and checkpoints tables on local
 * disk and on every store that Silt has on the classpath, and its commits are atomic between processes.
 *
 * <pre>{@code
 * Engine engine = SiltEngine.create();
 * io.delta.kernel.Snapshot latest = TableManager.loadSnapshot("lake/events").build(engine);
 * }</pre>
 *
 * <p>What Kernel does on this engine follows Kernel's rules for conflicts, statistics and checkpoints, not Silt's. Its
 * errors are Kernel's, with Silt's as their cause.
 */
public final class SiltEngine {
    private SiltEngine() {}

    /** An engine with the {@linkplain SiltContext#defaults default context}. */
    public static Engine create() {
        return create(SiltContext.defaults());
    }

    /**
     * An engine with a context's storage options, threads and memory. It serves any number of tables, is safe for many
     * threads, and need not be closed.
     */
    public static Engine create(SiltContext context) {
        return new StorageEngine(new TableStores(context::storage), () -> context.resources(() -> false));
    }
}
