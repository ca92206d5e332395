package dev.silt.kafka;

import static dev.silt.kafka.Feeding.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.services.Broker;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.MetadataColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Several topics, missing tables and starting positions, on a real broker. */
@Tag("services")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TopicsAndStartTest {
    private static Broker broker;
    private static KafkaProducer<String, String> producer;

    @TempDir
    Path folder;

    /** Recent, or the broker would delete the messages for their age. */
    private final Instant earlier = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);

    private DeltaTable table;

    @BeforeAll
    static void startBroker(@TempDir Path data) throws IOException {
        broker = new Broker(data);
        producer = broker.producer(Map.of("linger.ms", "0"));
    }

    @AfterAll
    static void stopBroker() {
        producer.close();
        broker.close();
    }

    @BeforeEach
    void nameTable() {
        table = DeltaTable.at(folder.resolve("table").toString());
    }

    /** The message's timestamp is as many seconds after {@link #earlier} as its id. */
    private void send(String topic, int partition, long... ids) throws Exception {
        for (long id : ids) {
            producer.send(new ProducerRecord<>(topic, partition, time(id).toEpochMilli(), "k", "{\"id\":" + id + "}"))
                    .get();
        }
    }

    private Instant time(long id) {
        return earlier.plusSeconds(id);
    }

    private static KafkaIngest quick(KafkaIngest ingest) {
        return ingest.setting("fetch.max.wait.ms", "10");
    }

    private KafkaIngest ingest(String... topics) {
        return quick(KafkaIngest.of(broker.address, Topics.of(topics), table.appender()))
                .untilCaughtUp();
    }

    private List<Object> ids() {
        return Tables.column(table, "id");
    }

    @Test
    void severalTopicsCreateAndFillOneTable() throws Exception {
        broker.createTopic("left", 2);
        broker.createTopic("right", 1);
        send("left", 1, 1);
        send("right", 0, 2, 3);
        ProducerRecord<String, String> tombstone = new ProducerRecord<>("left", 0, "k", null);
        ProducerRecord<String, String> traced = new ProducerRecord<>("left", 0, "k", "{\"id\":4}");
        traced.headers().add("trace", "t1".getBytes(UTF_8));
        producer.send(tombstone).get();
        producer.send(traced).get();

        KafkaIngest ingest = ingest("left", "right")
                .metadataColumn(MetadataColumn.TOPIC, "topic")
                .metadataColumn(MetadataColumn.HEADERS, "h");
        assertThat(ingest.run().rows()).isEqualTo(4);
        assertThat(ingest.counters().rows()).isEqualTo(4);
        assertThat(ingest.run().rows()).isZero();
        assertThat(Tables.rows(table))
                .containsExactly(
                        "{id=1, h=[], topic=left}",
                        "{id=2, h=[], topic=right}",
                        "{id=3, h=[], topic=right}",
                        "{id=4, h=[{key=trace, value=t1}], topic=left}");
    }

    @Test
    void aPatternGivesEachTopicATableAndFollowsTopicsThatComeAndGo() throws Exception {
        broker.createTopic("shop.a", 1);
        broker.createTopic("not.shop.b", 1);
        send("shop.a", 0, 1, 2);
        send("not.shop.b", 0, 9);
        KafkaIngest ingest = quick(KafkaIngest.perTopic(
                        broker.address,
                        "shop",
                        Topics.matching("shop\\..*"),
                        topic -> DeltaTable.at(folder.resolve(topic).toString())
                                .appender()
                                .maxDelay(Duration.ZERO)))
                .setting("metadata.max.age.ms", "100");
        ingest.stopWhen(() -> ingest.counters().rows() >= 4);
        CompletableFuture<IngestResult> run =
                CompletableFuture.supplyAsync(ingest::run, work -> new Thread(work).start());
        while (ingest.counters().rows() < 2 && !run.isDone()) {
            Thread.sleep(10);
        }
        broker.admin.deleteTopics(List.of("shop.a")).all().get();
        broker.createTopic("shop.c", 1);
        send("shop.c", 0, 3, 4);

        assertThat(run.join().rows()).isEqualTo(4);
        assertThat(Tables.column(DeltaTable.open(folder.resolve("shop.a")), "id"))
                .containsExactlyInAnyOrder(1L, 2L);
        assertThat(Tables.column(DeltaTable.open(folder.resolve("shop.c")), "id"))
                .containsExactlyInAnyOrder(3L, 4L);
        assertThat(folder.resolve("not.shop.b")).doesNotExist();
        assertThatThrownBy(KafkaIngest.of(broker.address, Topics.matching("none.*"), table.appender())
                        .untilCaughtUp()::run)
                .hasMessageContaining("nothing to catch up");
    }

    @Test
    void latestIsSettledOnceSoThatARestartPassesOverNothing() throws Exception {
        DeltaTable.create(table.location(), "id BIGINT").run();
        broker.createTopic("latest", 2);
        send("latest", 0, 1, 2);
        assertThat(ingest("latest").startAt(StartPosition.latest()).run().rows())
                .isZero();

        send("latest", 0, 3);
        send("latest", 1, 4);
        ingest("latest").startAt(StartPosition.latest()).run();
        assertThat(ids()).containsExactlyInAnyOrder(3L, 4L);
    }

    @Test
    void aTimeStartsEachPartitionAtItsFirstMessageSinceThen() throws Exception {
        broker.createTopic("timed", 3);
        send("timed", 0, 1, 5, 6);
        send("timed", 1, 2, 3);
        send("timed", 2, 7);
        ingest("timed").startAt(StartPosition.at(time(5))).run();
        ingest("timed").run();

        assertThat(ids()).containsExactlyInAnyOrder(5L, 6L, 7L);
    }

    @Test
    void givenOffsetsMustLieInTheTopic() throws Exception {
        broker.createTopic("given", 2);
        send("given", 0, 1, 2, 3);
        send("given", 1, 4);
        TopicPartition first = new TopicPartition("given", 0);
        broker.admin
                .deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        Map.of(
                        Map.of(first, 4L), "the partition ends at 3",
                        Map.of(first, 0L), "skipLostMessages()",
                        Map.of(new TopicPartition("given", 2), 0L), "no such partition",
                        Map.of(new TopicPartition("gvien", 0), 0L), "but the run reads")
                .forEach((offsets, words) -> assertThatThrownBy(
                                ingest("given").startAt(StartPosition.offsets(offsets))::run)
                        .hasMessageContaining(words));

        ingest("given").startAt(StartPosition.offsets(Map.of(first, 2L))).run();
        assertThat(ids()).containsExactlyInAnyOrder(3L, 4L);
    }

    @Test
    void aJobMovesOverFromSparkWhetherOrNotItsUnfinishedBatchWasStored() throws Exception {
        broker.createTopic("moved", 1);
        send("moved", 0, 1, 2, 3);
        Path checkpoint = folder.resolve("checkpoint");
        Files.createDirectories(checkpoint.resolve("offsets"));
        Files.createDirectories(checkpoint.resolve("commits"));
        Files.writeString(checkpoint.resolve("metadata"), "{\"id\":\"query\"}\n");
        for (int batch = 0; batch < 2; batch++) {
            Files.writeString(
                    checkpoint.resolve("offsets/" + batch),
                    "v1\n{\"batchWatermarkMs\":0,\"conf\":{\"spark.sql.shuffle.partitions\":\"2\"}}\n{\"moved\":{\"0\":"
                            + (batch + 1) + "}}");
        }
        Files.writeString(checkpoint.resolve("commits/0"), "v1\n{\"nextBatchWatermarkMs\":0}");
        StartPosition spark = StartPosition.sparkCheckpoint(checkpoint.toString());
        assertThatThrownBy(ingest("moved").startAt(spark)::run).hasMessageContaining("unfinished batch 1");
        assertThatThrownBy(ingest("moved").startAt(StartPosition.sparkCheckpoint(folder.toString()))::run)
                .hasMessageContaining("has no offsets");

        for (int stored = 0; stored < 2; stored++) {
            table = DeltaTable.at(folder.resolve("after" + stored).toString());
            for (long batch = 0; batch <= stored; batch++) {
                table.write(List.of(Map.of("id", batch + 1)))
                        .transaction("query", batch)
                        .run();
            }
            ingest("moved").startAt(spark).run();
            assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 3L);
        }
    }
}
