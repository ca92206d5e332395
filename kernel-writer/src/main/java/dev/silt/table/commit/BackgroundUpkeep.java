package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes checkpoints and runs hooks for one writer's commits. The two do not wait for each other, since checkpoints take
 * ever longer as tombstones gather, and small files would pile up behind them. All writers share the threads.
 */
@Internal
public final class BackgroundUpkeep implements AutoCloseable {
    /** A writer that is this far ahead of the hooks waits, or small files and their queue would grow without end. */
    private static final int MOST_COMMITS_BEHIND = 100;

    private static final SharedThreads HOOK_THREADS = new SharedThreads(16);
    private static final SharedThreads CHECKPOINT_THREADS = new SharedThreads(16);
    private static final ThreadLocal<BackgroundUpkeep> RUNNING_HOOKS = new ThreadLocal<>();

    private final TableLog log;
    private final InOrder hooks = new InOrder(HOOK_THREADS);
    private final InOrder checkpoints = new InOrder(CHECKPOINT_THREADS);
    private final Semaphore room = new Semaphore(MOST_COMMITS_BEHIND);
    private final AtomicReference<@Nullable TableState> toCheckpoint = new AtomicReference<>();

    public BackgroundUpkeep(TableLog log) {
        this.log = log;
    }

    void add(LogEntry entry, TableState state) {
        checkpointIfDue(state);
        room.acquireUninterruptibly();
        hooks.execute(() -> runHooks(entry));
    }

    /** Takes over the checkpoint of a commit that a hook made in the background. Returns false for any other. */
    static boolean takesCheckpoint(TableLog log, TableState state) {
        BackgroundUpkeep upkeep = RUNNING_HOOKS.get();
        if (upkeep == null || upkeep.log != log) {
            return false;
        }
        upkeep.checkpointIfDue(state);
        return true;
    }

    /** Waits for the work that is left, also if interrupted. */
    @Override
    public void close() {
        hooks.finish();
        checkpoints.finish();
    }

    // Checkpoints and hooks both go by the newest version, so what has piled up is done once.
    private void checkpointIfDue(TableState state) {
        if (log.endsInterval(state) && toCheckpoint.getAndSet(state) == null) {
            checkpoints.execute(
                    () -> AfterCommit.checkpoint(log, Objects.requireNonNull(toCheckpoint.getAndSet(null))));
        }
    }

    private void runHooks(LogEntry entry) {
        RUNNING_HOOKS.set(this);
        try {
            TableState recent = log.recent();
            if (recent != null) {
                AfterCommit.runHooks(log, entry, recent);
            }
        } finally {
            RUNNING_HOOKS.remove();
            room.release();
        }
    }

    /** Runs tasks one after the other. */
    private static final class InOrder {
        private final Executor threads;
        private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(null);

        InOrder(Executor threads) {
            this.threads = threads;
        }

        synchronized void execute(Runnable task) {
            last = last.exceptionally(failure -> null).thenRunAsync(task, threads);
        }

        void finish() {
            SharedThreads.whileWaiting(last::join);
        }
    }
}
