package dev.silt.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.kafka.KafkaIngest;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spring Boot's kafka-clients against a broker of Silt's version, which runs in a process of its own. */
@Tag("services")
@Timeout(180)
class KafkaTest {
    private static final String TOPIC = "events";

    private static Process broker;
    private static String address;

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException {
        Path services = Path.of("../services/target");
        broker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        services.resolve("classes")
                                + File.pathSeparator
                                + Files.readString(services.resolve("broker.classpath")),
                        "dev.silt.services.Broker",
                        folder.toString(),
                        TOPIC)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        address = broker.inputReader().readLine();
        assertThat(address).startsWith("127.0.0.1:");
    }

    @AfterAll
    static void stopBroker() {
        broker.destroyForcibly().onExit().join();
    }

    @Test
    void committedMessagesAreStoredOnceAndTheOffsetPassesTheLastMarker(@TempDir Path folder) throws Exception {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "transactional.id", "test"),
                new StringSerializer(),
                new StringSerializer())) {
            producer.initTransactions();
            for (int id = 1; id <= 3; id++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(TOPIC, "{\"id\":" + id + "}"))
                        .get();
                if (id == 3) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }
        DeltaTable table = DeltaTable.create(folder.toString(), "id INT").run();

        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
            // Three messages and three markers. The broker writes a marker after it has answered.
            TopicPartition partition = new TopicPartition(TOPIC, 0);
            Map<TopicPartition, OffsetSpec> end = Map.of(partition, OffsetSpec.latest());
            while (admin.listOffsets(end).partitionResult(partition).get().offset() < 6) {
                Thread.sleep(10);
            }
            for (int run = 0; run < 2; run++) {
                KafkaIngest.of(address, TOPIC, table.appender()).untilCaughtUp().run();
            }

            Object topicId = admin.describeTopics(List.of(TOPIC))
                    .allTopicNames()
                    .get()
                    .get(TOPIC)
                    .topicId();
            try (Appender appender = table.appender().open()) {
                assertThat(appender.offset("silt.kafka:" + TOPIC + ":" + topicId + ":0"))
                        .isEqualTo(6);
            }
        }
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            assertThat(rows).containsExactlyInAnyOrder(Map.of("id", 1), Map.of("id", 2));
        }
    }
}
