package dev.silt.interop.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.services.Broker;
import dev.silt.services.Postgres;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dsilt.debezium.rounds=N} kills the programs N times, and {@code -Dsilt.debezium.seed=N} varies the changes. */
@Tag("services")
class PostgresMirrorTest {
    private static final int ROUNDS = Integer.getInteger("silt.debezium.rounds", 1);
    private static final int PARTITIONS = 4;
    private static final int TRANSACTIONS = 40;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    private final List<Program> programs = new ArrayList<>();

    @AfterEach
    void stop() {
        programs.forEach(Program::close);
    }

    @Test
    void theCommandAndTheSinkBothEndWithTheDatabasesRows() throws Exception {
        int port = Postgres.start();
        List<Path> tables = List.of(folder.resolve("by-sink"), folder.resolve("by-command"));
        try (Broker broker = new Broker(folder);
                SourceTable source = new SourceTable(port, new Random(Long.getLong("silt.debezium.seed", 1)))) {
            broker.createTopic(ConnectWorker.TOPIC, PARTITIONS);
            source.change(TRANSACTIONS);
            programs.add(ConnectWorker.start(folder, broker.address, port, tables.get(0)));
            programs.add(command(broker, tables.get(1)));
            await("the snapshot is stored", () -> tables.stream().allMatch(table -> version(table) > 0));

            source.change(TRANSACTIONS);
            source.truncate();
            // Killed before that, Debezium would take a new snapshot, and never send the deletes that came in between.
            await("Debezium has saved its position", () -> ConnectWorker.hasSavedPosition(folder));
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i < tables.size(); i++) {
                    Path table = tables.get(i);
                    long before = version(table);
                    source.change(TRANSACTIONS);
                    await("a commit", () -> version(table) > before + 1 || isCaughtUp(broker, table));
                    source.change(TRANSACTIONS);
                }
                for (Program program : programs) {
                    program.killAndStart();
                }
                if (round == 0) {
                    source.addColumn();
                }
            }
            source.change(2 * TRANSACTIONS);
            source.insertLast();
            await("the last change is stored", () -> tables.stream().anyMatch(PostgresMirrorTest::hasLast));
            for (Path table : tables) {
                await("every partition is stored", () -> isCaughtUp(broker, table));
            }
            await("several tasks share the topic", () -> tasks(broker) == ConnectWorker.TASKS);
            stop();
            assertThat(source.hasLargeValues()).isTrue();
            compareWithSpark(tables, source.rows());
        }
    }

    private static Program command(Broker broker, Path table) throws IOException {
        return new Program(
                "command",
                System.getProperty("java.class.path"),
                "dev.silt.cli.Main",
                List.of(
                        "ingest",
                        table.toString(),
                        ConnectWorker.TOPIC,
                        "--format",
                        "debezium",
                        "--brokers",
                        broker.address,
                        "--max-delay",
                        "0.2s",
                        "--kafka",
                        "session.timeout.ms=4000",
                        "--kafka",
                        "heartbeat.interval.ms=300"));
    }

    private static void compareWithSpark(List<Path> tables, List<List<String>> expected) throws IOException {
        assertThat(expected).hasSizeGreaterThan(TRANSACTIONS);
        List<String> options = List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dspark.sql.warehouse.dir=target/spark-warehouse",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.codegen.wholeStage=false");
        try (Peer spark = new Peer(Commands.spark("SparkServer", options), Path.of("target", "spark.log"))) {
            for (Path table : tables) {
                String query = "SELECT " + SourceTable.IN_SPARK + " FROM delta.`" + table + "` ORDER BY id";
                List<?> rows = (List<?>) ((List<?>) spark.call("sql", query).value()).get(2);
                assertThat(rows.stream()
                                .map(row -> ((List<?>) row)
                                        .stream().map(String::valueOf).toList())
                                .toList())
                        .as(table.getFileName().toString())
                        .containsExactlyElementsOf(expected);
            }
        }
    }

    private static long version(Path folder) {
        DeltaTable table = DeltaTable.at(folder.toString());
        return table.exists() ? table.snapshot().version() : -1;
    }

    private static boolean hasLast(Path table) {
        return DeltaTable.open(table.toString())
                        .snapshot()
                        .scan()
                        .where("id = ?", SourceTable.LAST_ID)
                        .count()
                > 0;
    }

    private static boolean isCaughtUp(Broker broker, Path table) throws Exception {
        String topic = ConnectWorker.TOPIC;
        String id = broker.admin
                .describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId()
                .toString();
        Snapshot snapshot = DeltaTable.open(table.toString()).snapshot();
        for (int number = 0; number < PARTITIONS; number++) {
            TopicPartition partition = new TopicPartition(topic, number);
            long end = broker.admin
                    .listOffsets(Map.of(partition, OffsetSpec.latest()))
                    .partitionResult(partition)
                    .get()
                    .offset();
            if (snapshot.applicationVersion("silt.kafka:" + topic + ":" + id + ":" + number)
                            .orElse(0)
                    < end) {
                return false;
            }
        }
        return true;
    }

    private static long tasks(Broker broker) throws Exception {
        return broker
                .admin
                .describeConsumerGroups(List.of(ConnectWorker.GROUP))
                .all()
                .get()
                .get(ConnectWorker.GROUP)
                .members()
                .stream()
                .filter(member -> !member.assignment().topicPartitions().isEmpty())
                .count();
    }

    private void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            for (Program program : programs) {
                program.requireAlive();
            }
            assertThat(Instant.now()).as("the wait until %s", what).isBefore(deadline);
            Thread.sleep(300);
        }
    }
}
