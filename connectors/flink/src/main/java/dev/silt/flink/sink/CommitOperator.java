package dev.silt.flink.sink;

import dev.silt.columnar.InvalidCallException;
import dev.silt.flink.runtime.TableAccess;
import dev.silt.table.Internals;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Ties the committer to Flink's checkpoints. It runs in one subtask, whatever the job's parallelism. */
final class CommitOperator extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<Tuple2<Integer, byte[]>, Void>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final TableAccess access;
    private final String name;
    private final boolean bounded;
    /**
     * Identifies a run together with the job id. Neither is enough alone, since configuration can fix the job id, and a
     * job graph can be submitted twice.
     */
    private final UUID graphId = UUID.randomUUID();

    private transient @Nullable ListState<Ledger> state;
    private transient @Nullable CheckpointCommitter committer;

    CommitOperator(TableAccess access, String name, boolean bounded) {
        this.access = access;
        this.name = name;
        this.bounded = bounded;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        if (!bounded && !takesCheckpoints()) {
            throw new InvalidCallException(
                    "The sink \"" + name + "\" commits at checkpoints, and this unbounded job takes none."
                            + " Set execution.checkpointing.interval.");
        }
        state = new SimpleVersionedListState<>(
                context.getOperatorStateStore()
                        .getListState(new ListStateDescriptor<>("silt-ledger", BytePrimitiveArraySerializer.INSTANCE)),
                new LedgerSerializer());
        Iterator<Ledger> restored = state.get().iterator();
        UUID run = UUID.nameUUIDFromBytes(
                (graphId + "/" + getRuntimeContext().getJobInfo().getJobId()).getBytes(StandardCharsets.UTF_8));
        committer = new CheckpointCommitter(
                Internals.log(access.open(getContainingTask().getEnvironment())), name, run);
        if (restored.hasNext()) {
            committer.restore(restored.next());
        }
    }

    @Override
    public void processElement(StreamRecord<Tuple2<Integer, byte[]>> message) throws IOException {
        committer().add(Staged.fromBytes(message.getValue().f1));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        Objects.requireNonNull(state).update(List.of(committer().seal(context.getCheckpointId())));
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        committer().commitUpTo(checkpointId);
    }

    @Override
    public void endInput() {
        Configuration task = getContainingTask().getConfiguration().getConfiguration();
        boolean lastCheckpointFollows =
                takesCheckpoints() && task.get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH);
        if (!lastCheckpointFollows) {
            committer().commitAtEnd();
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(committer, super::close);
    }

    private boolean takesCheckpoints() {
        return getRuntimeContext().getJobType() == JobType.STREAMING
                && CheckpointingOptions.isCheckpointingEnabled(
                        getRuntimeContext().getJobConfiguration());
    }

    private CheckpointCommitter committer() {
        return Objects.requireNonNull(committer);
    }
}
