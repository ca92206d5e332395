package dev.silt.table.log;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.model.Action;
import dev.silt.table.model.FileKey;
import dev.silt.table.storage.FileInfo;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of reading one checkpoint in full, for verify.
 *
 * @param state the table state in the checkpoint, or null if it cannot be read
 * @param problem what is wrong with it; null if it is sound, or if log clean-up deleted it meanwhile
 * @param stamped whether it has a {@link CheckpointStamp}, which proves that it belongs to its version
 */
record CheckpointContent(
        @Nullable AuditedState state, @Nullable String problem, boolean stamped) {
    /** Reads a checkpoint. With {@code acceptsCommits}, later commits can be applied to the resulting state. */
    static CheckpointContent read(
            TableLog log, List<FileInfo> parts, @Nullable FileInfo commit, boolean acceptsCommits, Workers workers) {
        if (parts.stream().anyMatch(part -> part.size() == 0)) {
            return new CheckpointContent(null, "The checkpoint is empty.", false);
        }
        KernelLog kernel = kernel(log);
        AuditedState state = new AuditedState(acceptsCommits);
        LongHashTable seen = new LongHashTable(0);
        String twice = null;
        try (Replay actions = kernel.replay(parts, commit)) {
            for (Action action; (action = actions.nextStored()) != null; ) {
                workers.checkCancelled();
                state.include(action);
                FileKey key = kernel.checkpointIsStamped() ? null : Reconciler.keyOf(action);
                if (key != null && seen.find(LongHashTable.hash(key)) != LongHashTable.ABSENT) {
                    twice = key.path();
                } else if (key != null) {
                    seen.add(LongHashTable.hash(key));
                }
            }
        } catch (SiltException e) {
            return new CheckpointContent(null, problem(e, kernel, log), false);
        }
        String problem = twice == null
                ? null
                : "The checkpoint has two actions for " + twice + ", so Spark may take that file as removed.";
        return new CheckpointContent(state, problem, kernel.checkpointIsStamped());
    }

    /** Why a log compaction file cannot be read, or null if it can. */
    static @Nullable String problemOfCompaction(TableLog log, FileInfo file) {
        KernelLog kernel = kernel(log);
        try (Replay actions = kernel.replay(List.of(file), null)) {
            while (actions.nextStored() != null) {
                // This only checks that the file parses. The replay of the latest version checks its content.
            }
            return null;
        } catch (SiltException e) {
            return problem(e, kernel, log);
        }
    }

    private static KernelLog kernel(TableLog log) {
        return new KernelLog(log.folder(), log.resources(), new UnusableCheckpoints());
    }

    private static @Nullable String problem(SiltException failure, KernelLog kernel, TableLog log) {
        if (kernel.foundUnusableCheckpoint()) {
            return String.valueOf(failure.getMessage()).replace(log.storage().location(LogFolder.PATH) + "/", "");
        } else if (failure.getCause() instanceof NoSuchFileException
                || failure.getCause() instanceof FileNotFoundException) {
            return null;
        }
        throw failure;
    }
}
