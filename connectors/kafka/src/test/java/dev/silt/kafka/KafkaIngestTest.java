package dev.silt.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.services.Broker;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.MessageWriter.Totals;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("services")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KafkaIngestTest {
    private static Broker broker;

    private final List<ConsumerProcess> processes = new CopyOnWriteArrayList<>();
    private DeltaTable table;
    private String dead;

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException {
        broker = new Broker(folder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @BeforeEach
    void createTable(@TempDir Path folder) {
        table = DeltaTable.create(folder.resolve("table").toString(), "id BIGINT NOT NULL")
                .property("delta.autoOptimize.autoCompact", "true")
                .run();
        dead = folder.resolve("dead").toString();
    }

    @AfterEach
    void killConsumers() throws InterruptedException {
        for (ConsumerProcess process : processes) {
            process.kill();
        }
    }

    private KafkaIngest ingest(String topic) {
        return KafkaIngest.of(broker.address, topic, table.appender()).untilCaughtUp();
    }

    private static void send(String topic, String... values) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            for (String value : values) {
                producer.send(new ProducerRecord<>(topic, value)).get();
            }
        }
    }

    private static String topicId(String topic) {
        try (Clients clients = new Clients(Topics.of(topic), Map.of("bootstrap.servers", broker.address), "")) {
            return clients.topicIds(List.of(topic)).get(topic);
        }
    }

    private ConsumerProcess startConsumer() throws IOException {
        ConsumerProcess process = new ConsumerProcess(broker.address, "chaos", table.location(), dead);
        processes.add(process);
        process.awaitCommit();
        return process;
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void consumersThatAreKilledPausedAndJoinedStoreEveryMessageOnce() throws Exception {
        broker.createTopic("chaos", 4);
        AtomicBoolean enough = new AtomicBoolean();
        CompletableFuture<Long> sent =
                CompletableFuture.supplyAsync(() -> produce(enough), work -> new Thread(work).start());
        try {
            Random random = new Random(Long.getLong("silt.seed", 1));
            ConsumerProcess[] pair = {startConsumer(), startConsumer()};
            for (int step = 0; step < Integer.getInteger("silt.steps", 6); step++) {
                int victim = random.nextInt(2);
                Thread.sleep(random.nextInt(300));
                if (step % 2 == 0) {
                    pair[victim].signal("STOP");
                    awaitTakeOver(pair[1 - victim]);
                    pair[victim].signal("CONT");
                    pair[victim].awaitCommit();
                } else {
                    pair[victim].kill();
                    pair[victim] = startConsumer();
                }
            }
            killConsumers();
        } finally {
            enough.set(true);
        }
        long count = sent.join();
        ingest("chaos").deadLetters(dead).setting("group.id", "last").run();

        assertThat(Tables.column(table, "id").stream()
                        .mapToLong(id -> (Long) id)
                        .sorted()
                        .toArray())
                .isEqualTo(
                        LongStream.range(0, count).filter(id -> id % 500 != 0).toArray());
        assertThat(Tables.column(DeltaTable.open(dead), "value"))
                .map(value -> new String((byte[]) value, StandardCharsets.UTF_8))
                .containsExactlyInAnyOrderElementsOf(LongStream.range(0, count)
                        .filter(id -> id % 500 == 0)
                        .mapToObj(id -> "bad " + id)
                        .toList());
    }

    /** Waits until the group has given up on the paused consumer, and the other has stored its messages. */
    private void awaitTakeOver(ConsumerProcess other) throws Exception {
        String group = "silt-" + Internals.log(table).latest().metadata().id();
        do {
            other.awaitCommit();
        } while (broker.admin
                        .describeConsumerGroups(List.of(group))
                        .all()
                        .get()
                        .get(group)
                        .members()
                        .size()
                > 1);
        other.awaitCommit();
        other.awaitCommit();
    }

    private static long produce(AtomicBoolean enough) {
        long id = 0;
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            for (; !enough.get(); id++) {
                String value = id % 500 == 0 ? "bad " + id : "{\"id\":" + id + "}";
                var unused = producer.send(new ProducerRecord<>("chaos", (int) (id % 4), null, value));
                if (id % 20 == 0) {
                    LockSupport.parkNanos(20_000_000);
                }
            }
        }
        return id;
    }

    @Test
    void twoGroupsThatBothOwnEveryPartitionStoreEachMessageOnce() throws Exception {
        broker.createTopic("twice", 2);
        send(
                "twice",
                LongStream.range(0, 40).mapToObj(id -> "{\"id\":" + id + "}").toArray(String[]::new));

        Stream.of("a", "b")
                .map(group -> KafkaIngest.of(
                                broker.address,
                                "twice",
                                DeltaTable.open(table.location()).appender().commitSize(1))
                        .setting("group.id", group)
                        .setting("max.poll.records", group.equals("a") ? "2" : "3")
                        .untilCaughtUp())
                .map(ingest -> CompletableFuture.runAsync(ingest::run, work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(Tables.column(table, "id"))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 40).boxed().toList());
    }

    @Test
    void stopsAtABadMessageOnEveryRunUntilItHasSomewhereToGo() throws Exception {
        broker.createTopic("bad", 1);
        send("bad", "{\"id\":0}", "{\"id\":1.5}", "{\"id\":2}");

        for (int run = 0; run < 2; run++) {
            assertThatThrownBy(ingest("bad")::run).hasMessageStartingWith("bad partition 0 offset 1, column \"id\"");
        }
        assertThat(ingest("bad").deadLetters(dead).run()).isEqualTo(new IngestResult(new Totals(1, 1, 1, 2)));
        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0L, 2L);
    }

    @Test
    void storesOnlyCommittedTransactionsAndGoesPastTheirMarkers() throws Exception {
        broker.createTopic("transactions", 1);
        try (KafkaProducer<String, String> producer = broker.producer(Map.of("transactional.id", "t"))) {
            producer.initTransactions();
            for (int id = 0; id < 3; id++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("transactions", "{\"id\":" + id + "}"))
                        .get();
                if (id == 1) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }
        String source =
                Feed.ofPartition("transactions", topicId("transactions"), 0).source();
        // The last marker is written after the producer's call has returned.
        while (table.snapshot().applicationVersion(source).orElse(0) < 6) {
            ingest("transactions").run();
        }

        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0L, 2L);
    }

    @Test
    void messagesThatKafkaDeletedAreSkippedOnlyWhenAskedAndANewTopicOfTheSameNameIsReadWhole() throws Exception {
        broker.createTopic("lost", 1);
        send("lost", "{\"id\":0}");
        ingest("lost").run();
        send("lost", "{\"id\":1}", "{\"id\":2}");
        broker.admin
                .deleteRecords(Map.of(new TopicPartition("lost", 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();

        assertThatThrownBy(ingest("lost")::run)
                .hasMessageContainingAll("offset 1", "before offset 2", "skipLostMessages()");
        ingest("lost").skipLostMessages().run();

        broker.admin.deleteTopics(List.of("lost")).all().get();
        while (broker.admin.listTopics().names().get().contains("lost")) {
            Thread.sleep(10);
        }
        assertThatThrownBy(ingest("lost")::run).hasMessageContaining("there is no such topic");
        broker.createTopic("lost", 1);
        send("lost", "{\"id\":10}", "{\"id\":11}", "{\"id\":12}", "{\"id\":13}");
        ingest("lost").run();

        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0L, 2L, 10L, 11L, 12L, 13L);
    }

    @Test
    void catchingUpWaitsUntilTheGroupGivesUpAMemberThatReadsNothing() throws Exception {
        broker.createTopic("held", 1);
        send("held", "{\"id\":0}", "{\"id\":1}");
        Map<String, String> settings =
                Map.of("bootstrap.servers", broker.address, "group.id", "held", "group.protocol", "consumer");
        KafkaIngest ingest = ingest("held");
        settings.forEach(ingest::setting);
        // To the group it is as a killed run: it keeps the partition, and stores nothing.
        try (Clients clients = new Clients(Topics.of("held"), settings, "");
                Consumer<byte[], byte[]> idle = clients.consumer()) {
            idle.subscribe(List.of("held"), new ConsumerRebalanceListener() {
                @Override
                public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                    partitions.forEach(partition -> idle.seek(partition, 0));
                }

                @Override
                public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
            });
            while (idle.assignment().isEmpty()) {
                idle.poll(Duration.ofMillis(50));
            }
            AtomicInteger polls = new AtomicInteger();
            ingest.stopWhen(() -> {
                if (polls.incrementAndGet() == 30) {
                    idle.unsubscribe();
                }
                return false;
            });
            assertThat(ingest.run().rows()).isEqualTo(2);
        }
    }

    @Test
    void aTopicThatWasStoredUnderTheZeroIdGoesOnOnlyWhenTheUserSaysThatItIsTheSame() throws Exception {
        broker.createTopic("upgraded", 1);
        send("upgraded", "{\"id\":0}", "{\"id\":1}");
        table.write(List.of(Map.of("id", 0L)))
                .transaction("silt.kafka:upgraded:AAAAAAAAAAAAAAAAAAAAAA:0", 1)
                .run();
        String id = topicId("upgraded");

        assertThatThrownBy(ingest("upgraded")::run).hasMessageContaining("sameTopic(\"" + id);
        ingest("upgraded").sameTopic(id).run();
        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0L, 1L);
    }

    @Test
    void anInterruptCommitsWhatWasRead() throws Exception {
        broker.createTopic("interrupted", 1);
        send("interrupted", "{\"id\":0}");
        KafkaIngest ingest =
                KafkaIngest.of(broker.address, "interrupted", table.appender().maxDelay(Duration.ofHours(1)));
        ingest.stopWhen(() -> {
            if (ingest.counters().bytesHeld() > 0) {
                Thread.currentThread().interrupt();
            }
            return false;
        });

        assertThat(ingest.run().rows()).isEqualTo(1);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void refusesSettingsThatWouldLetKafkaChooseTheOffset() {
        assertThatThrownBy(ingest("any").setting("auto.offset.reset", "latest")::run)
                .hasMessageContaining("auto.offset.reset must stay none");
    }
}
