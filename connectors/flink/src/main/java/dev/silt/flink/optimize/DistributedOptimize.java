package dev.silt.flink.optimize;

import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeInternals;
import dev.silt.compaction.OptimizeResult;
import dev.silt.flink.runtime.Step;
import dev.silt.flink.runtime.Steps;
import dev.silt.flink.runtime.TableAccess;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.execution.DetachedJobExecutionResult;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Runs a {@code Compaction} or a {@code ZOrder} across a Flink cluster, in place of its {@code run()}. */
public final class DistributedOptimize {
    private static final String RESULT = "silt-result";

    private DistributedOptimize() {}

    /**
     * Plans in this process, and then runs a batch job at the environment's parallelism that rewrites the files and
     * commits them. Concurrent commits are handled as {@link OptimizeBuilder} describes. {@code onProgress} and
     * {@code cancelWhen} are not called, so follow and cancel the job through Flink.
     *
     * @param flink an environment with no other operators
     * @return the result, or nothing if the job was submitted in detached mode
     * @throws InvalidCallException if the operation has a time limit, or the table's credential source is not
     *     serializable
     * @throws Exception what Flink throws for a job that failed
     */
    public static Optional<OptimizeResult> run(OptimizeBuilder<?> operation, StreamExecutionEnvironment flink)
            throws Exception {
        if (OptimizeInternals.isDryRun(operation)) {
            return Optional.of(operation.run());
        }
        DeltaTable table = OptimizeInternals.table(operation);
        Schedule schedule = Schedule.of(
                OptimizeInternals.planForCluster(operation), Internals.log(table), Math.max(1, flink.getParallelism()));
        flink.setRuntimeMode(RuntimeExecutionMode.BATCH);
        addSteps(schedule, TableAccess.of(table), flink);
        JobExecutionResult job = flink.execute("silt optimize " + table.location());
        if (job instanceof DetachedJobExecutionResult) {
            return Optional.empty();
        }
        List<byte[]> results = job.getAccumulatorResult(RESULT);
        return Optional.of(((Message.Result) Message.fromBytes(results.get(0))).result());
    }

    private static void addSteps(Schedule schedule, TableAccess table, StreamExecutionEnvironment flink) {
        Job job = schedule.job();
        int tasks = schedule.tasks();
        DataStream<Tuple2<Integer, byte[]>> messages =
                flink.fromData(schedule.messages(), Steps.MESSAGES).name("plan").setParallelism(1);
        if (!job.divided().isEmpty()) {
            messages = then(
                    messages,
                    "sample",
                    tasks,
                    table,
                    (opened, resources, out) ->
                            new SampleStep(job, Internals.log(opened).storage(), resources, out));
            messages = then(messages, "join samples", tasks, table, (opened, resources, out) -> new JoinStep(out));
            messages = then(
                    messages,
                    "scatter",
                    tasks,
                    table,
                    (opened, resources, out) ->
                            new ScatterStep(job, Internals.log(opened).storage(), resources, out));
        }
        messages = then(
                messages,
                "rewrite",
                tasks,
                table,
                (opened, resources, out) ->
                        new RewriteStep(job, Internals.log(opened).storage(), resources, out));
        then(
                        messages,
                        "commit",
                        1,
                        table,
                        (opened, resources, out) -> new CommitStep(job, Internals.log(opened), resources, out))
                .map(new Report(), Types.BOOLEAN)
                .name("report")
                .setParallelism(1)
                .sinkTo(new DiscardingSink<>())
                .setParallelism(1);
    }

    private static DataStream<Tuple2<Integer, byte[]>> then(
            DataStream<Tuple2<Integer, byte[]>> messages,
            String name,
            int tasks,
            TableAccess table,
            Step.Factory<Tuple2<Integer, byte[]>> step) {
        return Steps.add(Steps.delivered(messages), name, table, step).setParallelism(tasks);
    }

    /** Hands the result to the client. */
    private static final class Report extends RichMapFunction<Tuple2<Integer, byte[]>, Boolean> {
        private static final long serialVersionUID = 1L;

        private final ListAccumulator<byte[]> results = new ListAccumulator<>();

        @Override
        public void open(OpenContext context) {
            getRuntimeContext().addAccumulator(RESULT, results);
        }

        @Override
        public Boolean map(Tuple2<Integer, byte[]> result) {
            results.add(result.f1);
            return true;
        }
    }
}
