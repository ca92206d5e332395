package dev.silt.flink.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.flink.sink.DeltaSink;
import java.nio.file.Path;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Feeds a table through every {@link Fault}, a stop with a savepoint, and a restore at another parallelism. */
public final class RoughRide {
    public static final int EVENTS = 30_000;

    private RoughRide() {}

    /** Each job has a sink of its own, which must have the same name. */
    public static void run(DeltaSink first, DeltaSink second, Path savepoints) throws Exception {
        JobClient job = start(first, 3, Cluster.checkpointing());
        for (Fault fault : Fault.values()) {
            fault.arm();
            Feed.allow(600);
            Cluster.await(job, () -> {
                Feed.allow(2);
                return Fault.hasStruck();
            });
        }
        long commits = WatchedStorage.COMMITS.get();
        Feed.allow(600);
        Cluster.await(job, () -> {
            Feed.allow(2);
            return WatchedStorage.COMMITS.get() > commits + 1;
        });
        String savepoint = job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();

        job = start(second, 5, Cluster.restoring(savepoint, Cluster.checkpointing()));
        Fault.AFTER_THE_COMMIT.arm();
        Feed.allowAll();
        job.getJobExecutionResult().get();
        assertThat(Fault.hasStruck()).isTrue();
    }

    private static JobClient start(DeltaSink sink, int parallelism, Configuration settings) throws Exception {
        settings.set(CheckpointingOptions.ENABLE_UNALIGNED, true);
        StreamExecutionEnvironment flink = Cluster.environment(parallelism, Cluster.restarting(settings));
        sink.append(Feed.of(flink, EVENTS).map(new Fault.Tripwire()).uid("tripwire"));
        return flink.executeAsync();
    }
}
