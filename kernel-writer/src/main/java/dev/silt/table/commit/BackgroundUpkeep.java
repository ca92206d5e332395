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
 * Writes checkpoints and runs commit hooks in the background, for one writer. The two have separate queues: checkpoints
 * get slower as tombstones accumulate, and auto-compaction must not wait behind them. All writers share the threads.
 */
@Internal
public final class BackgroundUpkeep implements AutoCloseable {
    /**
     * A writer blocks once this many commits await their hooks, which bounds the queue and the number of small files.
     */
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

    /** Queues the checkpoint for a commit that a background hook has just made. Returns false for any other commit. */
    static boolean takesCheckpoint(TableLog log, TableState state) {
        BackgroundUpkeep upkeep = RUNNING_HOOKS.get();
        if (upkeep == null || upkeep.log != log) {
            return false;
        }
        upkeep.checkpointIfDue(state);
        return true;
    }

    /** Waits for the queued work to finish, even if interrupted. */
    @Override
    public void close() {
        hooks.finish();
        checkpoints.finish();
    }

    // Only the newest due version is checkpointed, so requests that arrive while one is queued replace it.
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
