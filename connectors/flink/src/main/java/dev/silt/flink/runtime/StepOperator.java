package dev.silt.flink.runtime;

import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Runs a step. It needs no state, since the step holds nothing once a checkpoint's barrier has passed. */
final class StepOperator<T> extends AbstractStreamOperator<Tuple2<Integer, byte[]>>
        implements OneInputStreamOperator<T, Tuple2<Integer, byte[]>>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final TableAccess access;
    private final Step.Factory<T> factory;
    private transient @Nullable Resources resources;
    private transient @Nullable Step<T> step;

    StepOperator(TableAccess access, Step.Factory<T> factory) {
        this.access = access;
        this.factory = factory;
    }

    @Override
    public void open() {
        DeltaTable table = access.open(getContainingTask().getEnvironment());
        resources = Internals.resources(table.context(), getContainingTask()::isCanceled);
        step = factory.open(
                table,
                resources,
                (address, message) -> output.collect(new StreamRecord<>(Tuple2.of(address, message))));
    }

    @Override
    public void processElement(StreamRecord<T> element) throws IOException {
        Objects.requireNonNull(step).accept(element.getValue());
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
        Objects.requireNonNull(step).flush();
    }

    @Override
    public void endInput() throws IOException {
        Objects.requireNonNull(step).flush();
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(step, resources, super::close);
    }
}
