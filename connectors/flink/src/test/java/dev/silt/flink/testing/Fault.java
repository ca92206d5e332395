package dev.silt.flink.testing;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** The moments at which a test can make a job fail, once. Those at files need a table in {@link WatchedStorage}. */
public enum Fault {
    AT_A_ROW,
    WHILE_WRITING_A_FILE,
    BEFORE_A_CHECKPOINT_COMPLETES,
    AFTER_A_CHECKPOINT_COMPLETES,
    BEFORE_THE_COMMIT,
    AFTER_THE_COMMIT;

    private static final AtomicReference<Fault> ARMED = new AtomicReference<>();

    public void arm() {
        ARMED.set(this);
    }

    public static boolean hasStruck() {
        return ARMED.get() == null;
    }

    /** An error, since the commit loop would ride out an I/O exception, and a crash is what is wanted. */
    void strike() {
        if (ARMED.compareAndSet(this, null)) {
            throw new AssertionError("Injected: " + this);
        }
    }

    /** Passes rows on, and fails at rows and checkpoints. A checkpoint counts only if this subtask had rows for it. */
    public static final class Tripwire implements MapFunction<Event, Event>, CheckpointedFunction, CheckpointListener {
        private boolean hasRows;
        private long checkpointWithRows = Long.MAX_VALUE;

        @Override
        public Event map(Event event) {
            if (hasRows) {
                AT_A_ROW.strike();
            }
            hasRows = true;
            return event;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {
            if (hasRows) {
                BEFORE_A_CHECKPOINT_COMPLETES.strike();
                checkpointWithRows = context.getCheckpointId();
                hasRows = false;
            }
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) {
            if (checkpointId >= checkpointWithRows) {
                checkpointWithRows = Long.MAX_VALUE;
                AFTER_A_CHECKPOINT_COMPLETES.strike();
            }
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}
    }
}
