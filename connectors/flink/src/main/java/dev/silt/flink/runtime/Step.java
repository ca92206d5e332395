package dev.silt.flink.runtime;

import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.io.Serializable;

/** The logic of one Flink subtask, without Flink's operator API. {@code StepOperator} runs it. */
public interface Step<T> extends AutoCloseable {
    void accept(T input) throws IOException;

    /** Emits everything that it has buffered. Called before each checkpoint, and at the end of the input. */
    default void flush() throws IOException {}

    @Override
    default void close() {}

    /** Makes the step in the task that runs it. */
    @FunctionalInterface
    interface Factory<T> extends Serializable {
        Step<T> open(DeltaTable table, Resources resources, Outbox out);
    }

    /** Sends messages to the next step. */
    @FunctionalInterface
    interface Outbox {
        /** Messages with one address reach one subtask, and consecutive addresses reach different ones. */
        void send(int address, byte[] message);
    }
}
