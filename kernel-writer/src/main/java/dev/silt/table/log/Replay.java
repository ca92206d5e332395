package dev.silt.table.log;

import dev.silt.columnar.vector.StructVector;
import dev.silt.table.log.CheckpointPartitions.Partition;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.internal.replay.ActionWrapper;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.util.Utils;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A log replay, which streams the reconciled actions of a version, newest first. It remembers a hash of each file in
 * the commits after the checkpoint, and of each add in a checkpoint that another engine wrote.
 */
final class Replay implements AutoCloseable {
    private final KernelLog kernel;
    private final ActionsIterator batches;
    private final CheckpointPartitions partitions;
    private final boolean readsTombstones;
    private final Reconciler reconciler = new Reconciler();
    private final LongHashTable addedByCheckpoint = new LongHashTable(0);
    private boolean needsMetadata;
    private boolean needsProtocol;
    private @Nullable ActionWrapper current;
    private int done;

    /** The adds of the current batch, if it is from a Parquet file and has any. */
    private @Nullable CheckpointAdds adds;

    /** The partition of each row of {@link #adds}. */
    private @Nullable Partition[] rowPartitions = new Partition[0];

    /** With {@code hasCheckpoint}, the batches end in those of a checkpoint. */
    Replay(KernelLog kernel, ActionsIterator batches, boolean hasCheckpoint, ReplayScope scope) {
        this.partitions = scope.partitions();
        this.readsTombstones = !scope.leftOut().contains("remove");
        this.kernel = kernel;
        this.batches = batches;
        this.needsMetadata = hasCheckpoint;
        this.needsProtocol = hasCheckpoint;
    }

    /** The next action, or null at the end. */
    @Nullable
    Action next() {
        for (Action action; (action = nextStored()) != null; ) {
            boolean fromCheckpoint = Objects.requireNonNull(current).isFromCheckpoint();
            if (!fromCheckpoint) {
                partitions.touch(action);
            }
            if (reconciler.isNewest(action, fromCheckpoint) && !(fromCheckpoint && isOverriddenInCheckpoint(action))) {
                return action;
            }
        }
        return null;
    }

    /** The next action as it is stored, without reconciliation, or null at the end. */
    @Nullable
    Action nextStored() {
        while (true) {
            if (current == null || done == current.getColumnarBatch().getSize()) {
                if (!kernel.call(batches::hasNext)) {
                    checkCheckpointWasWhole();
                    return null;
                }
                current = kernel.call(batches::next);
                CheckpointAdds found = addsOf(current.getColumnarBatch());
                adds = found;
                rowPartitions = found == null ? rowPartitions : kernel.call(() -> partitions.of(found));
                done = 0;
                continue;
            }
            Action action = read(current, done++);
            if (action != null) {
                needsMetadata &= !(current.isFromCheckpoint() && action instanceof TableMetadata);
                needsProtocol &= !(current.isFromCheckpoint() && action instanceof TableProtocol);
                return action;
            }
        }
    }

    @Override
    public void close() {
        Utils.closeCloseablesSilently(batches);
    }

    // After a restore, Kernel's checkpoints hold a file's add and, further on, its older remove.
    private boolean isOverriddenInCheckpoint(Action action) {
        if (!readsTombstones || kernel.checkpointIsStamped()) {
            return false;
        }
        if (action instanceof DataFile file) {
            addedByCheckpoint.add(LongHashTable.hash(file.key()));
        }
        return action instanceof RemovedFile file
                && addedByCheckpoint.find(LongHashTable.hash(file.key())) != LongHashTable.ABSENT;
    }

    private void checkCheckpointWasWhole() {
        if (needsMetadata || needsProtocol) {
            throw kernel.damagedFile(
                    new IllegalArgumentException("it has no " + (needsProtocol ? "protocol" : "metaData") + " action"));
        }
    }

    private static @Nullable CheckpointAdds addsOf(ColumnarBatch batch) {
        int index = batch.getSchema().indexOf("add");
        return index >= 0
                        && ((KernelColumn) batch.getColumnVector(index)).values() instanceof KernelColumn.Stored stored
                        && !stored.vector().isAllNull()
                ? new CheckpointAdds((StructVector) stored.vector())
                : null;
    }

    /** The action in a row, or null if it is of a kind that was not asked for. */
    private @Nullable Action read(ActionWrapper source, int index) {
        ColumnarBatch batch = source.getColumnarBatch();
        // A batch of a commit has its newest line last; Silt's checkpoints have the newest row first.
        int row = source.isFromCheckpoint() ? index : batch.getSize() - 1 - index;
        try {
            Partition partition = adds == null ? null : rowPartitions[row];
            DataFile file = adds == null || partition == null ? null : adds.plainFile(row, partition.values());
            if (file != null) {
                return file;
            }
            for (int i = 0; i < batch.getSchema().length(); i++) {
                Object body = ((KernelColumn) batch.getColumnVector(i)).values().apply(row);
                if (body != null) {
                    return ActionParser.parse(batch.getSchema().at(i).getName(), body);
                }
            }
            return null;
        } catch (IllegalArgumentException e) {
            throw kernel.damagedFile(e);
        }
    }
}
