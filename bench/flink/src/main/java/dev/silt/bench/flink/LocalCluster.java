package dev.silt.bench.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster in this process, with a slot for each core and Flink's default settings. */
final class LocalCluster implements AutoCloseable {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private final MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
            .setNumSlotsPerTaskManager(CORES)
            .setCommonBindAddress("127.0.0.1")
            .withRandomPorts()
            .build());

    LocalCluster() throws Exception {
        cluster.start();
    }

    /** It submits directly, since a client that polls for the result would add to the time. */
    StreamExecutionEnvironment environment() {
        return new StreamExecutionEnvironment(new Configuration().set(DeploymentOptions.ATTACHED, true)) {
            @Override
            public JobClient executeAsync(StreamGraph graph) throws Exception {
                graph.setJobId(new JobID());
                JobID job = cluster.submitJob(graph).get().getJobID();
                return new MiniClusterJobClient(
                        job, cluster, getUserClassloader(), MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
            }
        }.setParallelism(CORES);
    }

    @Override
    public void close() throws Exception {
        cluster.close();
    }
}
