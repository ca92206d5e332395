package dev.silt.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.flink.runtime.TableAccess;
import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.flink.testing.Fault;
import dev.silt.flink.testing.Feed;
import dev.silt.flink.testing.RoughRide;
import dev.silt.flink.testing.WatchedStorage;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.StructType;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class DeltaSinkTest {
    @TempDir
    Path folder;

    @TempDir
    Path savepoints;

    private static DataStream<Event> events(StreamExecutionEnvironment flink, long from, long to) {
        return flink.fromSequence(from, to - 1).map(Event::of);
    }

    private String savepoint(JobClient job) throws Exception {
        return job.triggerSavepoint(savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }

    private static void feedAndAwait(JobClient job, DeltaTable table, int events) throws Exception {
        int before = Event.in(table).size();
        Feed.allow(events);
        Cluster.await(job, () -> Event.in(table).size() == before + events);
    }

    @Test
    void aMaskedTableIsRefused() {
        DeltaTable masked = DeltaTable.create(folder.resolve("masked").toString(), Event.class)
                .run();
        masked.write(List.of()).mask("id", "round(id, -1)").run();
        StreamExecutionEnvironment flink = Cluster.environment(1);
        DeltaSink.of(masked, "events").append(events(flink, 0, 10));

        assertThatThrownBy(flink::execute).hasStackTraceContaining("has masks on [id]");
        assertThat(masked.snapshot().files()).isEmpty();
    }

    @Test
    void everyRowArrivesOnceThroughFailuresAndRescalingBesideAutoCompaction() throws Exception {
        DeltaTable table = Event.daily(WatchedStorage.location(folder));
        table.setProperties(Map.of("delta.autoOptimize.autoCompact", "true", "delta.checkpointInterval", "3"));

        RoughRide.run(DeltaSink.of(table, "events").shuffleByPartition(2), DeltaSink.of(table, "events"), savepoints);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, RoughRide.EVENTS));
        assertThat(table.history(1000).stream()
                        .filter(entry -> "STREAMING UPDATE".equals(entry.info().operation()))
                        .map(entry -> entry.info().parameters().get("epochId")))
                .hasSizeGreaterThan(2)
                .doesNotHaveDuplicates();
        assertThat(folder.resolve("_delta_log/_last_checkpoint")).exists();
    }

    enum Ending {
        BATCH_MODE,
        NO_CHECKPOINTS,
        LAST_CHECKPOINT,
        NO_LAST_CHECKPOINT
    }

    @ParameterizedTest
    @EnumSource
    void boundedInputIsCommittedOnceThoughTheCommitterCrashesAndEachFreshJobAddsItsRows(Ending ending)
            throws Exception {
        DeltaTable table = Event.daily(WatchedStorage.location(folder));
        Configuration settings = switch (ending) {
            case BATCH_MODE -> Cluster.checkpointing().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
            case NO_CHECKPOINTS -> new Configuration();
            case LAST_CHECKPOINT -> Cluster.checkpointing();
            case NO_LAST_CHECKPOINT ->
                Cluster.checkpointing().set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, false);
        };

        long from = 0;
        for (Fault fault : List.of(Fault.AFTER_THE_COMMIT, Fault.BEFORE_THE_COMMIT)) {
            StreamExecutionEnvironment flink = Cluster.environment(2, Cluster.restarting(settings));
            DeltaSink.of(table, "events").append(events(flink, from, from += 3000));
            fault.arm();
            flink.execute();
            assertThat(Fault.hasStruck()).isTrue();
        }

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 6000));
    }

    @Test
    void aShuffleByAGeneratedColumnGivesOneFileForEachPartition() throws Exception {
        DeltaTable shuffled = Event.daily(folder.resolve("shuffled").toString());
        DeltaTable plain = Event.daily(folder.resolve("plain").toString());
        StreamExecutionEnvironment flink = Cluster.environment(3);
        DataStream<Event> events = events(flink, 0, 9000).rebalance().map(event -> event, Types.POJO(Event.class));

        DeltaSink.of(shuffled, "shuffled").shuffleByPartition().append(events);
        DeltaSink.of(plain, "plain").append(events);
        flink.execute();

        assertThat(shuffled.snapshot().files()).hasSize(Event.DAYS);
        assertThat(plain.snapshot().files()).hasSize(3 * Event.DAYS);
        assertThat(Event.in(shuffled)).isEqualTo(Event.range(0, 9000));
    }

    @Test
    void randomRowsOfEveryTypeSurviveTheShuffle() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(2).add("p", data.primitiveType());
            TableMetadata metadata = TableMetadata.create(schema, List.of("p"), Map.of(), 0);
            List<Batch> sent = data.batches(schema, 300);
            List<Tuple2<Integer, byte[]>> messages = new ArrayList<>();
            ShuffleSender sender =
                    new ShuffleSender(1, (address, message) -> messages.add(Tuple2.of(address, message)));
            List<Batch> received = new ArrayList<>();
            ShuffleReceiver receiver = new ShuffleReceiver(rows -> received.add(rows.batch()));

            sent.forEach(batch -> sender.accept(new FittedRows(metadata, batch)));
            sender.flush();
            for (Tuple2<Integer, byte[]> message : messages) {
                receiver.accept(message);
            }

            assertThat(Rows.of(received)).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(Rows.of(sent));
        }
    }

    @Test
    void theStreamsOwnPartitioningIsKept() throws Exception {
        DeltaTable table = Event.daily(folder.toString());
        StreamExecutionEnvironment flink = Cluster.environment(3);

        DeltaSink.of(table, "events")
                .append(events(flink, 0, 3000).keyBy(event -> event.ts().getEpochSecond() / 86_400, Types.LONG));
        flink.execute();

        assertThat(table.snapshot().files()).hasSize(Event.DAYS);
        assertThat(Event.in(table)).isEqualTo(Event.range(0, 3000));
    }

    @Test
    void twoSinksShareATable() throws Exception {
        DeltaTable table = Event.daily(folder.toString());
        StreamExecutionEnvironment flink = Cluster.environment(2, Cluster.checkpointing());

        DeltaSink.of(table, "low").append(events(flink, 0, 2000));
        DeltaSink.of(table, "high").parallelism(1).append(events(flink, 2000, 5000));
        flink.execute();

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 5000));
    }

    @Test
    void anOlderSavepointIsRefusedUntilTheSinkIsRenamedAndHoldsNoCredential() throws Exception {
        DeltaTable table = DeltaTable.create(
                        WatchedStorage.location(folder.resolve(WatchedStorage.LOCKED)), Event.class)
                .context(SiltContext.defaults().withStorageOptions(WatchedStorage.KEY))
                .run();
        JobClient job = feed(table, "events", Cluster.checkpointing());
        feedAndAwait(job, table, 100);
        String older = savepoint(job);
        feedAndAwait(job, table, 50);
        job.cancel().get();

        JobClient refused = feed(table, "events", Cluster.restoring(older, Cluster.checkpointing()));
        assertThatThrownBy(() -> refused.getJobExecutionResult().get())
                .rootCause()
                .hasMessageContaining("restored from an older savepoint");
        assertThat(Event.in(table)).hasSize(150);

        Configuration anew = Cluster.restoring(older, Cluster.checkpointing())
                .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
        job = feed(table, "renamed", anew);
        Feed.allowAll();
        job.getJobExecutionResult().get();
        assertThat(Event.in(table)).hasSize(1050);

        String stored = Files.readString(Path.of(URI.create(older)).resolve("_metadata"), StandardCharsets.ISO_8859_1);
        assertThat(stored).contains("flink/events/").doesNotContain("open-sesame");
        assertThat(TableAccess.of(table).toString()).doesNotContain("open-sesame");
    }

    @Test
    void aRunningJobFollowsChangesOfTheSchemaAndAStopWithASavepointCommitsAll() throws Exception {
        DeltaTable table = Event.daily(folder.toString());
        JobClient job = feed(table, "events", Cluster.checkpointing());
        feedAndAwait(job, table, 100);

        table.alter()
                .addColumns("note STRING")
                .addConstraint("positive", "level > 0")
                .run();
        feedAndAwait(job, table, 100);
        Feed.allow(300);
        String savepoint = job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        job.getJobExecutionResult().get();
        long stoppedAt = table.snapshot().version();
        job = feed(table, "events", Cluster.restoring(savepoint, Cluster.checkpointing()));
        feedAndAwait(job, table, 1);
        assertThat(table.snapshot().version()).isEqualTo(stoppedAt + 1);
        Feed.allowAll();
        job.getJobExecutionResult().get();

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 1000));
    }

    private static JobClient feed(DeltaTable table, String name, Configuration settings) throws Exception {
        StreamExecutionEnvironment flink = Cluster.environment(1, settings);
        DeltaSink.of(table, name).append(Feed.of(flink, 1000));
        return flink.executeAsync();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rowsAndMapsAreStoredEvenIfTheSenderRefillsOneObject(boolean objectReuse) throws Exception {
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT, parts ARRAY<STRUCT<size: INT>>")
                .run();
        StreamExecutionEnvironment flink =
                Cluster.environment(1, new Configuration().set(PipelineOptions.OBJECT_REUSE, objectReuse));
        Row row = Row.of(0L, new Row[] {Row.of(7)});
        HashMap<String, Long> map = new HashMap<>();

        DeltaSink.of(table, "rows")
                .append(flink.fromSequence(0, 1)
                        .map(
                                id -> {
                                    row.setField(0, id);
                                    return row;
                                },
                                Types.ROW_NAMED(
                                        new String[] {"id", "parts"},
                                        Types.LONG,
                                        Types.OBJECT_ARRAY(Types.ROW_NAMED(new String[] {"size"}, Types.INT)))));
        DeltaSink.of(table, "maps")
                .append(flink.fromSequence(2, 3)
                        .map(
                                id -> {
                                    map.put("ID", id);
                                    return map;
                                },
                                Types.MAP(Types.STRING, Types.LONG)));
        flink.execute();

        List<Object> parts = List.of(Map.of("size", 7));
        assertThat(table.snapshot().scan().toBatches().stream()
                        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
                        .map(stored -> Arrays.asList(stored.get("id"), stored.get("parts"))))
                .containsExactlyInAnyOrder(
                        List.of(0L, parts), List.of(1L, parts), Arrays.asList(2L, null), Arrays.asList(3L, null));
    }

    @Test
    void aRowThatCannotBeAppendedFailsTheJobAndSaysWhy() {
        DeltaTable table = DeltaTable.create(folder.toString(), "id TINYINT").run();

        assertRefused(table, Row::of, "An element for " + folder + ", column \"id\": 128");
        assertRefused(table, id -> Row.ofKind(RowKind.DELETE, id), "of the kind DELETE, but the sink only appends");
        assertThat(table.snapshot().version()).isZero();
    }

    private static void assertRefused(DeltaTable table, MapFunction<Long, Row> rows, String message) {
        StreamExecutionEnvironment flink = Cluster.environment(1);
        DeltaSink.of(table, "rows")
                .append(flink.fromSequence(120, 128).map(rows, Types.ROW_NAMED(new String[] {"id"}, Types.LONG)));
        assertThatThrownBy(flink::execute)
                .rootCause()
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anUnboundedJobWithoutCheckpointsIsRefused() {
        DeltaTable table = Event.daily(folder.toString());
        StreamExecutionEnvironment flink = Cluster.environment(1);
        DeltaSink.of(table, "events")
                .append(flink.fromSource(new Endless(), WatermarkStrategy.noWatermarks(), "endless")
                        .map(Event::of));

        assertThatThrownBy(flink::execute).rootCause().hasMessageContaining("Set execution.checkpointing.interval");
    }

    private static final class Endless extends NumberSequenceSource {
        Endless() {
            super(0, Long.MAX_VALUE - 1);
        }

        @Override
        public Boundedness getBoundedness() {
            return Boundedness.CONTINUOUS_UNBOUNDED;
        }
    }
}
