package dev.silt.flink.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The one Flink cluster of a test run: three task managers of two slots, on loopback. It starts on first use. */
public final class Cluster {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final MiniCluster FLINK = start();

    private Cluster() {}

    /** An environment whose jobs run on the cluster, and are not restarted unless the settings say so. */
    public static StreamExecutionEnvironment environment(int parallelism, Configuration settings) {
        Configuration all = new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        all.addAll(settings.set(DeploymentOptions.ATTACHED, true));
        StreamExecutionEnvironment flink = new StreamExecutionEnvironment(all) {
            @Override
            public JobClient executeAsync(StreamGraph graph) throws Exception {
                graph.setJobId(new JobID());
                JobClient job = new MiniClusterJobClient(
                        FLINK.submitJob(graph).get().getJobID(),
                        FLINK,
                        Cluster.class.getClassLoader(),
                        MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
                getJobListeners().forEach(listener -> listener.onJobSubmitted(job, null));
                return job;
            }
        };
        return flink.setParallelism(parallelism);
    }

    public static StreamExecutionEnvironment environment(int parallelism) {
        return environment(parallelism, new Configuration());
    }

    public static Configuration checkpointing() {
        return new Configuration().set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(100));
    }

    public static Configuration restarting(Configuration settings) {
        return settings.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 12)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(10));
    }

    public static Configuration restoring(String savepoint, Configuration settings) {
        return settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }

    /** Waits for a condition, and fails at once if the job does. */
    public static void await(JobClient job, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            if (job.getJobStatus().get().isTerminalState()) {
                job.getJobExecutionResult().get();
                throw new AssertionError("The job has ended.");
            }
            assertThat(System.nanoTime() - deadline).as("the wait for the job").isNegative();
            Thread.sleep(20);
        }
    }

    private static MiniCluster start() {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setNumTaskManagers(3)
                .setNumSlotsPerTaskManager(2)
                .setCommonBindAddress("127.0.0.1")
                .withRandomPorts()
                .build());
        try {
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return cluster;
    }
}
