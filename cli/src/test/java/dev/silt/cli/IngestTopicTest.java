package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.services.Broker;
import dev.silt.services.RegistryStub;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("services")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IngestTopicTest {
    @TempDir
    Path folder;

    @Test
    void storesEachMessageOnceAcrossRunsAndABadMessage() throws Exception {
        Locale locale = Locale.getDefault();
        Path table = folder.resolve("table");
        Path dead = folder.resolve("dead");
        try (Broker broker = new Broker(folder)) {
            broker.createTopic("events", 2);
            send(broker, 0, "{\"id\":1,\"v\":\"é\"}", "{\"id\":2}");
            send(broker, 1, "{\"id\":3}");
            assertThat(ingest("events", "--brokers", broker.address, "--schema", "id BIGINT NOT NULL, v STRING")
                            .succeeded())
                    .contains("stored 3 rows");

            send(broker, 1, "{\"id\":4}", "{\"id\":\"x\"}", "{\"id\":5}");
            Path settings = Files.writeString(folder.resolve("kafka"), "bootstrap.servers=" + broker.address);
            ingest("events", "--kafka-file", settings, "--kafka", "group.id=other")
                    .failed(1, "events partition 1 offset 2, column \"id\"", "--dead-letters");
            assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,é", "2,", "3,", "4,");

            assertThat(ingest("events", "--brokers", broker.address, "--dead-letters", dead, "--json")
                            .succeeded())
                    .contains("\"rows\":1,");
            assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,é", "2,", "3,", "4,", "5,");
            assertThat(Silt.rows(dead, "--columns", "topic,partition,offset")).containsExactly("events,1,2");

            ingest("missing", "--brokers", broker.address).failed(1, "\"missing\"", "there is no such topic");

            avroFromAPatternIntoATableEach(broker);
        } finally {
            Locale.setDefault(locale);
        }
    }

    private void avroFromAPatternIntoATableEach(Broker broker) throws Exception {
        try (RegistryStub registry = new RegistryStub();
                KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            registry.requireLogin("me", "secret");
            registry.add(1, "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"id\",\"type\":\"long\"}]}");
            for (String topic : List.of("shop.a", "shop.b")) {
                broker.createTopic(topic, 1);
                for (int id = 1; id <= 2; id++) {
                    // These bytes are all ASCII.
                    byte[] value = RegistryStub.framed(1, new byte[] {(byte) (2 * id)});
                    producer.send(new ProducerRecord<>(topic, new String(value, StandardCharsets.US_ASCII)))
                            .get();
                }
            }
            Path settings = Files.writeString(
                    folder.resolve("avro"), "bootstrap.servers=" + broker.address + "\nbasic.auth.user.info=me:secret");

            assertThat(Silt.ok(
                            "ingest",
                            folder + "/{topic}",
                            "shop\\..*",
                            "--pattern",
                            "--kafka-file",
                            settings,
                            "--format",
                            "avro",
                            "--schema-registry",
                            registry.url(),
                            "--metadata",
                            "topic,offset=at",
                            "--start-offsets",
                            "shop.b:0=1",
                            "--until-caught-up"))
                    .contains("Stored 3 rows");
        }
        assertThat(Silt.rows(folder.resolve("shop.a"))).containsExactlyInAnyOrder("1,shop.a,0", "2,shop.a,1");
        assertThat(Silt.rows(folder.resolve("shop.b"), "--columns", "id,_kafka_topic,at"))
                .containsExactly("2,shop.b,1");
    }

    private Silt ingest(String topic, Object... options) {
        return Silt.run(Stream.concat(
                        Stream.of("ingest", folder.resolve("table"), topic, "--until-caught-up"), Stream.of(options))
                .toArray());
    }

    private static void send(Broker broker, int partition, String... messages) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            for (String message : messages) {
                producer.send(new ProducerRecord<>("events", partition, null, message))
                        .get();
            }
        }
    }
}
