package dev.silt.flink.optimize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.task.Resources;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeInternals;
import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.PlanRunner;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.Rewritten;
import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.flink.testing.Fault;
import dev.silt.flink.testing.WatchedStorage;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Sql;
import dev.silt.zorder.ZOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobListener;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class DistributedOptimizeTest {
    private static final long TARGET = 50_000;

    @TempDir
    Path folder;

    private DeltaTable filled(CreateBuilder create, int files, int rowsEach) {
        DeltaTable table = create.run();
        for (long file = 0; file < files; file++) {
            table.append(Event.range(file * rowsEach, (file + 1) * rowsEach));
        }
        return table;
    }

    private CreateBuilder table(String name) {
        return DeltaTable.create(WatchedStorage.location(folder.resolve(name)), Event.class);
    }

    private static OptimizeResult run(OptimizeBuilder<?> operation, int parallelism) throws Exception {
        return DistributedOptimize.run(operation, Cluster.environment(parallelism))
                .orElseThrow();
    }

    /** Runs a job while another writer appends, and returns the id after that writer's last. */
    private static long besideAnAppender(OptimizeBuilder<?> operation, int parallelism, DeltaTable table, long firstId)
            throws Exception {
        AtomicLong next = new AtomicLong(firstId);
        AtomicBoolean stop = new AtomicBoolean();
        StreamExecutionEnvironment flink = Cluster.environment(parallelism);
        List<CompletableFuture<Void>> appender = new ArrayList<>();
        flink.registerJobListener(new JobListener() {
            @Override
            public void onJobSubmitted(JobClient job, Throwable failure) {
                // Not on the common pool, whose only thread Flink may need.
                appender.add(CompletableFuture.runAsync(
                        () -> {
                            do {
                                table.append(Event.range(next.get(), next.addAndGet(5)));
                                LockSupport.parkNanos(50_000_000);
                            } while (!stop.get());
                        },
                        task -> new Thread(task).start()));
            }

            @Override
            public void onJobExecuted(JobExecutionResult result, Throwable failure) {}
        });
        try {
            assertThat(DistributedOptimize.run(operation, flink).orElseThrow().binsLost())
                    .isZero();
        } finally {
            stop.set(true);
        }
        appender.get(0).get();
        return next.get();
    }

    /** The mean share of the Z-ordered rows that lie in the files which a filter on one value must open. */
    private static double shareOpened(
            DeltaTable table, List<DataFile> files, String column, Function<Event, Object> value) {
        TableMetadata metadata = Internals.state(table.snapshot()).metadata();
        return Event.range(0, 200).stream()
                        .map(event -> Sql.expression(column + " = ?", value.apply(event)))
                        .map(filter ->
                                new TableScan(metadata, Internals.log(table).storage(), List.of(), filter))
                        .mapToLong(scan -> rows(scan.plan(files).files()))
                        .average()
                        .orElseThrow()
                / rows(files);
    }

    private static long rows(List<DataFile> files) {
        return files.stream().mapToLong(file -> new LogStatistics(file).rows()).sum();
    }

    private static List<DataFile> ordered(DeltaTable table) {
        return table.snapshot().files().stream().filter(BinPacking::isClustered).toList();
    }

    private static double pruning(DeltaTable table) {
        List<DataFile> files = ordered(table);
        double share =
                (shareOpened(table, files, "device", Event::device) + shareOpened(table, files, "level", Event::level))
                        / 2;
        return share * Math.sqrt(files.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void onePartitionIsZOrderedByManyTasksAsWellAsByOneAndReadLessThanTwice(int parallelism) throws Exception {
        DeltaTable local = filled(table("local"), 8, 20_000);
        DeltaTable table = filled(table("distributed"), 8, 20_000);
        long bytes = DataFile.totalSize(table.snapshot().files());
        ZOrder.of(local, "device", "level").targetFileSize(TARGET).run();
        ZOrder zOrder = ZOrder.of(table, "device", "level").targetFileSize(TARGET);
        assertThat(Schedule.of(OptimizeInternals.planForCluster(zOrder), Internals.log(table), parallelism)
                        .job()
                        .divided(0)
                        .writers())
                .contains(IntStream.range(0, parallelism).toArray());
        WatchedStorage.BYTES_READ.set(0);

        long end = besideAnAppender(zOrder, parallelism, table, 160_000);

        assertThat(WatchedStorage.BYTES_READ.get()).isBetween(bytes, 2 * bytes);
        assertThat(Event.in(table)).isEqualTo(Event.range(0, end));
        assertThat(pruning(table)).isLessThan(1.05 * pruning(local));
        assertThat(DataFile.totalSize(ordered(table)) / ordered(table).size())
                .isBetween(TARGET * 85 / 100, TARGET * 115 / 100);
        assertThat(ordered(table).stream().map(DataFile::tags).distinct()).hasSize(1);
        assertThat(zOrder.dryRun().run().bytesRemoved()).isLessThan(bytes / 2);
    }

    @Test
    void compactionGivesTheFilesOfALocalRunBesideAnAppender() throws Exception {
        DeltaTable local = filled(table("local").partitionBy("dt = date(ts)").sortBy("device", "id"), 10, 1000);
        DeltaTable table =
                filled(table("distributed").partitionBy("dt = date(ts)").sortBy("device", "id"), 10, 1000);
        Compaction.of(local).where("dt > '2026-01-01'").run();

        long end = besideAnAppender(Compaction.of(table).where("dt > '2026-01-01'"), 2, table, 10_000);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, end));
        assertThat(table.snapshot().files().stream()
                        .filter(file -> rows(List.of(file)) > 5)
                        .map(DataFile::statistics))
                .hasSize(13)
                .containsExactlyInAnyOrderElementsOf(local.snapshot().files().stream()
                        .map(DataFile::statistics)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource(names = {"WHILE_WRITING_A_FILE", "BEFORE_THE_COMMIT", "AFTER_THE_COMMIT"})
    void aRestartedTaskLosesNoRowAndDeletedRowsStayDeleted(Fault fault) throws Exception {
        DeltaTable table = filled(
                table("t")
                        .clusterBy("id")
                        .property("delta.enableDeletionVectors", "true")
                        .property("delta.enableRowTracking", "true"),
                4,
                5000);
        table.delete("id < 100");
        long before = table.snapshot().version();

        fault.arm();
        DistributedOptimize.run(
                Compaction.of(table).targetFileSize(TARGET / 2),
                Cluster.environment(2, Cluster.restarting(new Configuration())));

        assertThat(Fault.hasStruck()).isTrue();
        assertThat(table.snapshot().version()).isEqualTo(before + 1);
        assertThat(ordered(table))
                .hasSizeGreaterThan(8)
                .hasSameSizeAs(table.snapshot().files());
        assertThat(Event.in(table)).isEqualTo(Event.range(100, 20_000));
    }

    @Test
    void aBinThatAnotherWriterChangesIsGivenUpAndTheRestCommitted() {
        DeltaTable table = filled(table("t").partitionBy("dt = date(ts)"), 2, 100);
        Plan plan = OptimizeInternals.planForCluster(Compaction.of(table));
        table.delete("id = 0");

        try (Resources resources = Resources.defaults()) {
            List<Rewritten> bins = plan.bins().stream()
                    .map(bin -> new Rewritten(
                            bin, plan.layout().rewrite(bin, Internals.log(table).storage(), resources)))
                    .toList();
            // The second time is as after a restart of the committing task.
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThat(PlanRunner.finish(Internals.log(table), resources, plan, bins, System.currentTimeMillis()))
                        .extracting(OptimizeResult::binsLost, OptimizeResult::filesAdded)
                        .containsExactly(1, 3L);
            }
        }
        assertThat(Event.in(table)).isEqualTo(Event.range(1, 200));
    }

    @Test
    void aDryRunAndAnEmptyPlanCommitNothingAndATimeLimitIsRefused() throws Exception {
        DeltaTable table = filled(table("t"), 2, 10);

        assertThat(run(Compaction.of(table).dryRun(), 2).filesRemoved()).isEqualTo(2);
        assertThat(run(Compaction.of(table).where("false"), 2).commits()).isZero();
        assertThatThrownBy(() -> run(Compaction.of(table).timeLimit(Duration.ofHours(1)), 2))
                .hasMessageContaining("no time limit");
        assertThat(table.snapshot().version()).isEqualTo(2);
    }
}
