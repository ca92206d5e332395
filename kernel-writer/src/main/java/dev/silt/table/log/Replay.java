package dev.silt.table.log;

import dev.silt.table.model.Action;
import io.delta.kernel.internal.replay.ActionWrapper;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.util.Utils;
import org.jspecify.annotations.Nullable;

/** Streams the actions in force at a version, newest first. It remembers only those that follow the checkpoint. */
final class Replay implements AutoCloseable {
    private final KernelLog kernel;
    private final ActionsIterator batches;
    private final Reconciler reconciler = new Reconciler();
    private @Nullable ActionWrapper current;
    private int done;

    Replay(KernelLog kernel, ActionsIterator batches) {
        this.kernel = kernel;
        this.batches = batches;
    }

    /** The next action, or null at the end. */
    @Nullable
    Action next() {
        while (true) {
            if (current == null || done == current.getColumnarBatch().getSize()) {
                if (!kernel.call(batches::hasNext)) {
                    return null;
                }
                current = kernel.call(batches::next);
                done = 0;
                continue;
            }
            Action action = read(current, done++);
            if (action != null && reconciler.isNewest(action, current.isFromCheckpoint())) {
                return action;
            }
        }
    }

    @Override
    public void close() {
        Utils.closeCloseablesSilently(batches);
    }

    private @Nullable Action read(ActionWrapper source, int index) {
        KernelBatch batch = (KernelBatch) source.getColumnarBatch();
        try {
            // A commit is one batch with its newest line last; Silt's checkpoints have the newest row first.
            return batch.action(source.isFromCheckpoint() ? index : batch.size() - 1 - index);
        } catch (IllegalArgumentException e) {
            throw kernel.folder().unreadable(KernelEngine.storagePath(source.getFilePath()), e);
        }
    }
}
