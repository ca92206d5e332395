package dev.silt.table.commit;

import dev.silt.table.log.CommitStores;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.RegisteredStorage;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.metrics.Reports;
import dev.silt.table.metrics.UpkeepFailure;
import dev.silt.table.metrics.UpkeepFailure.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The work that follows a commit: updating the catalog, the checksum, a checkpoint and auto-compaction. A failure here
 * cannot undo the commit, so it is only logged and reported to listeners.
 */
final class AfterCommit {
    private static volatile @Nullable List<CommitHook> hooks;

    private AfterCommit() {}

    /**
     * Runs once for each commit, on the thread that made it and outside the commit lock.
     *
     * @param inLog false if log clean-up has already deleted the commit's file
     */
    static void run(
            TableLog log, LogEntry entry, CommitResult result, boolean inLog, @Nullable BackgroundUpkeep background) {
        if (!inLog) {
            return;
        }
        TableState state = result.state();
        if (CommitStores.isCatalog(log.storage())) {
            attempt(Task.PUBLISH, "publish it", log, state, () -> CommitStores.publish(log.storage(), state.version()));
        } else if (log.storage() instanceof RegisteredStorage) {
            attempt(
                    Task.PUBLISH,
                    "bring its catalog's entry into step",
                    log,
                    state,
                    () -> RegisteredStorage.afterCommit(log, entry, state));
        }
        attempt(Task.CHECKSUM, "write the checksum", log, state, () -> log.writeChecksum(state));
        if (background == null) {
            attempt(Task.CHECKPOINT, "checkpoint and clean up the log", log, state, () -> {
                if (!BackgroundUpkeep.takesCheckpoint(log, state)) {
                    log.checkpointIfDue(state);
                }
            });
            runHooks(log, entry, state);
        } else {
            attempt(Task.CHECKPOINT, "hand over its upkeep", log, state, () -> background.add(entry, state));
        }
    }

    static void checkpoint(TableLog log, TableState state) {
        attempt(Task.CHECKPOINT, "checkpoint and clean up the log", log, state, () -> log.checkpointIfDue(state));
    }

    static void runHooks(TableLog log, LogEntry entry, TableState state) {
        // ServiceLoader opens every jar of the class path, which would slow each process's first commit.
        if (!state.metadata().properties().autoCompacts()) {
            return;
        }
        attempt(Task.COMPACTION, "load the commit hooks", log, state, () -> {
            for (CommitHook hook : hooks()) {
                attempt(
                        Task.COMPACTION,
                        "run " + hook.getClass().getName(),
                        log,
                        state,
                        () -> hook.afterCommit(log, entry, state));
            }
        });
    }

    private static List<CommitHook> hooks() {
        List<CommitHook> loaded = hooks;
        if (loaded == null) {
            loaded = new ArrayList<>();
            for (CommitHook hook : ServiceLoader.load(CommitHook.class, CommitHook.class.getClassLoader())) {
                loaded.add(hook);
            }
            hooks = loaded;
        }
        return loaded;
    }

    private static void attempt(Task kind, String task, TableLog log, TableState state, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(AfterCommit.class)
                    .warn(
                            "Version {} of {} is committed, but Silt could not {}.",
                            state.version(),
                            log.storage().location(),
                            task,
                            e);
            UpkeepFailure failure = new Reports.OfUpkeep(log.storage().location(), state.version(), kind, e);
            log.listeners().tell(listener -> listener.onUpkeepFailure(failure));
        }
    }
}
