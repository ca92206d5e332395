package dev.silt.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.services.Broker;
import dev.silt.services.RegistryStub;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Prints how fast a full topic is read, and stored by Silt and by Spark. See bench/kafka/run. */
public final class Throughput {
    private static final String COLUMNS =
            "id BIGINT, seq BIGINT, ts TIMESTAMP, device STRING, status STRING, temperature DOUBLE, battery INT";
    private static final Schema AVRO = new Schema.Parser().parse("""
            {"type": "record", "name": "Reading", "fields": [
              {"name": "id", "type": "long"}, {"name": "seq", "type": "long"},
              {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}},
              {"name": "device", "type": "string"}, {"name": "status", "type": "string"},
              {"name": "temperature", "type": "double"}, {"name": "battery", "type": "int"}]}""");
    private static final int PARTITIONS = 4;
    private static final int MESSAGES_PER_KEY = 4;

    private final Path folder;
    private final Broker broker;
    private final RegistryStub registry;
    private final PrintStream toSpark;
    private final BufferedReader fromSpark;

    private enum Job {
        JSON,
        AVRO,
        UPSERT;

        String topic(int messages) {
            return (this == AVRO ? "avro-" : "json-") + messages;
        }
    }

    public record Sequence(long seq) {}

    private interface Work {
        void run() throws IOException;
    }

    private Throughput(Path folder, Broker broker, RegistryStub registry, Process spark) {
        this.folder = folder;
        this.broker = broker;
        this.registry = registry;
        toSpark = new PrintStream(spark.getOutputStream(), true, UTF_8);
        fromSpark = spark.inputReader(UTF_8);
    }

    /** With {@code -Dpause} it waits for a line of input between warming up and measuring. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        int messages = Integer.parseInt(arguments[1]);
        try (Broker broker = new Broker(folder);
                RegistryStub registry = new RegistryStub()) {
            registry.add(1, AVRO.toString());
            Process spark = startSpark(arguments[2], broker);
            try {
                Throughput bench = new Throughput(folder, broker, registry, spark);
                bench.produce(messages / 4);
                bench.produce(messages);
                System.out.println("Warming up:");
                bench.round(messages / 4);
                bench.moveOverFromSpark(messages / 4);
                System.out.println("Measuring:");
                if (System.getProperty("pause") != null) {
                    System.in.read();
                }
                bench.round(messages);
            } finally {
                spark.destroy();
                spark.waitFor();
            }
        }
    }

    private static Process startSpark(String classPath, Broker broker) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx2g", "-XX:+UseParallelGC"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(
                List.of("-cp", classPath, "bench/kafka/SparkStream.java", broker.address, COLUMNS, AVRO.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return builder.start();
    }

    private void produce(int messages) throws Exception {
        broker.createTopic(Job.JSON.topic(messages), PARTITIONS);
        broker.createTopic(Job.AVRO.topic(messages), PARTITIONS);
        produce(messages, 0, messages);
    }

    private void produce(int messages, int from, int to) {
        SplittableRandom random = new SplittableRandom(from);
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.address, "batch.size", 1 << 18, "linger.ms", 100);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (long seq = from; seq < to; seq++) {
                long id = random.nextInt(messages / MESSAGES_PER_KEY);
                long millis = 1_767_225_600_000L + seq * 7;
                String device = "device-" + id % 10_000;
                String status = random.nextInt(20) == 0 ? "warning" : "ok";
                double temperature = random.nextInt(4000) / 100.0;
                int battery = random.nextInt(100);
                String json = "{\"id\":" + id + ",\"seq\":" + seq + ",\"ts\":\"" + Instant.ofEpochMilli(millis)
                        + "\",\"device\":\"" + device + "\",\"status\":\"" + status + "\",\"temperature\":"
                        + temperature
                        + ",\"battery\":" + battery + "}";
                byte[] avro = Feeding.avro(1, AVRO, id, seq, millis, device, status, temperature, battery);
                int partition = (int) (id % PARTITIONS);
                var unused = producer.send(
                        new ProducerRecord<>(Job.JSON.topic(messages), partition, null, json.getBytes(UTF_8)));
                unused = producer.send(new ProducerRecord<>(Job.AVRO.topic(messages), partition, null, avro));
            }
        }
    }

    private void round(int messages) throws IOException {
        System.out.println("| Job | Only reading | Silt | Spark | Silt / Spark | Longest wait for a commit |");
        for (Job job : Job.values()) {
            DeltaTable ofSilt = table("silt", job, messages);
            DeltaTable ofSpark = table("spark", job, messages);
            KafkaIngest ingest = ingest(job, messages, ofSilt);
            long[] lagMillis = {0};
            ingest.stopWhen(() -> {
                lagMillis[0] = Math.max(lagMillis[0], ingest.counters().lag().toMillis());
                return false;
            });
            double reading = perSecond(messages, () -> onlyRead(job.topic(messages), messages));
            double silt = perSecond(messages, ingest::run);
            double spark = perSecond(messages, () -> runSpark(job, messages, ofSpark));
            requireSame(ofSilt, ofSpark);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %,.0f | %.1f | %d ms |%n",
                    job,
                    reading,
                    silt,
                    spark,
                    silt / spark,
                    lagMillis[0]);
        }
    }

    /** Checks that Silt can go on from a checkpoint that Spark itself wrote. */
    private void moveOverFromSpark(int messages) {
        produce(messages, messages, messages + 1000);
        DeltaTable ofSilt = DeltaTable.open(location("silt", Job.JSON, messages));
        DeltaTable ofSpark = DeltaTable.open(location("spark", Job.JSON, messages));
        ingest(Job.JSON, messages, ofSilt).run();
        ingest(Job.JSON, messages, ofSpark)
                .startAt(StartPosition.sparkCheckpoint(ofSpark.location() + "-checkpoint"))
                .run();
        requireSame(ofSilt, ofSpark);
        System.out.println("Silt went on from Spark's checkpoint with no row lost or doubled.");
    }

    private String location(String engine, Job job, int messages) {
        return folder.resolve(engine + "-" + job + "-" + messages).toString();
    }

    /** An upsert's table starts with a row for every key. */
    private DeltaTable table(String engine, Job job, int messages) {
        DeltaTable table = DeltaTable.create(location(engine, job, messages), COLUMNS)
                .property("delta.enableDeletionVectors", String.valueOf(job == Job.UPSERT))
                .run();
        if (job == Job.UPSERT) {
            record First(long id, long seq) {}
            table.append(LongStream.range(0, messages / MESSAGES_PER_KEY).mapToObj(id -> new First(id, -1)));
        }
        return table;
    }

    private KafkaIngest ingest(Job job, int messages, DeltaTable table) {
        AppenderBuilder appender =
                job == Job.UPSERT ? table.appender().upsertOn("id").sequenceBy("seq") : table.appender();
        return KafkaIngest.of(broker.address, job.topic(messages), appender)
                .format(job == Job.AVRO ? RecordFormat.avro(SchemaRegistry.at(registry.url())) : RecordFormat.json())
                .untilCaughtUp();
    }

    private void onlyRead(String topic, int messages) {
        try (Clients clients = new Clients(
                        Topics.of(topic),
                        Map.of("bootstrap.servers", broker.address, "fetch.max.wait.ms", "10"),
                        "reader");
                Consumer<byte[], byte[]> consumer = clients.consumer()) {
            List<TopicPartition> partitions = Clients.partitions(consumer, topic);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            for (int read = 0; read < messages; ) {
                read += consumer.poll(Duration.ofMillis(100)).count();
            }
        }
    }

    private void runSpark(Job job, int messages, DeltaTable table) throws IOException {
        toSpark.println(job + " " + job.topic(messages) + " " + table.location());
        for (String line = ""; !line.equals("done"); ) {
            line = fromSpark.readLine();
            if (line == null) {
                throw new IOException("Spark has ended.");
            }
        }
    }

    private static double perSecond(int messages, Work work) throws IOException {
        long start = System.nanoTime();
        work.run();
        return messages * 1e9 / (System.nanoTime() - start);
    }

    private static void requireSame(DeltaTable ofSilt, DeltaTable ofSpark) {
        if (!sequences(ofSilt).equals(sequences(ofSpark))) {
            throw new IllegalStateException(sequences(ofSilt) + " differs from " + sequences(ofSpark));
        }
    }

    private static String sequences(DeltaTable table) {
        try (Stream<Sequence> rows = table.snapshot().scan().stream(Sequence.class)) {
            return rows.mapToLong(Sequence::seq).summaryStatistics().toString();
        }
    }
}
