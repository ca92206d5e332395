package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes checkpoints and runs hooks for one writer's commits, on a thread of its own. */
@Internal
public final class BackgroundUpkeep implements AutoCloseable {
    /** A writer that is this far ahead waits, or small files and this queue would grow without end. */
    private static final int MOST_COMMITS_BEHIND = 500;

    private final TableLog log;
    private final ExecutorService thread;
    private final Semaphore room = new Semaphore(MOST_COMMITS_BEHIND);
    private final AtomicReference<@Nullable TableState> toCheckpoint = new AtomicReference<>();

    public BackgroundUpkeep(TableLog log) {
        this.log = log;
        this.thread = Executors.newSingleThreadExecutor(work -> {
            Thread worker = new Thread(work, "silt-upkeep");
            worker.setDaemon(true);
            return worker;
        });
    }

    void add(LogEntry entry, TableState state) {
        if (log.endsInterval(state)) {
            toCheckpoint.set(state);
        }
        room.acquireUninterruptibly();
        thread.execute(() -> {
            try {
                catchUp(entry);
            } finally {
                room.release();
            }
        });
    }

    // Both go by the newest version, so what has piled up is done once.
    private void catchUp(LogEntry entry) {
        TableState due = toCheckpoint.getAndSet(null);
        if (due != null) {
            AfterCommit.checkpoint(log, due);
        }
        TableState recent = log.recent();
        if (recent != null) {
            AfterCommit.runHooks(log, entry, recent);
        }
    }

    /** Waits for the work that is left, also if interrupted. */
    @Override
    public void close() {
        if (!thread.isShutdown()) {
            CompletableFuture<Void> done = CompletableFuture.runAsync(() -> {}, thread);
            thread.shutdown();
            done.join();
        }
    }
}
