package dev.silt.kafka;

import dev.silt.services.Broker;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Prints the time from sending a message to reading its row through another handle on the table. See bench/latency. */
public final class Latency {
    private static final int PER_SECOND = 1000;
    private static final int WARM_UP = 3 * PER_SECOND;
    private static final int MEASURED = 15 * PER_SECOND;

    private Latency() {}

    public record Row(long id, long sent) {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        DeltaTable table = DeltaTable.create(folder.resolve("table").toString(), Row.class)
                .property("delta.autoOptimize.autoCompact", "true")
                .run();
        try (Broker broker = new Broker(folder)) {
            broker.createTopic("events", 4);
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> ingest = start(
                    KafkaIngest.of(broker.address, "events", table.appender()).stopWhen(done::get)::run);
            CompletableFuture<Void> producer = start(() -> produce(broker));
            long[] millis = watch(DeltaTable.open(table.location()), ingest);
            done.set(true);
            CompletableFuture.allOf(ingest, producer).join();
            Arrays.sort(millis);
            System.out.printf(
                    Locale.ROOT,
                    "%d messages, %d a second. Send to visible: median %d ms, 99%% %d ms, most %d ms.%n",
                    MEASURED,
                    PER_SECOND,
                    millis[MEASURED / 2],
                    millis[MEASURED * 99 / 100],
                    millis[MEASURED - 1]);
        }
    }

    private static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private static void produce(Broker broker) {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            long start = System.nanoTime();
            for (int id = 0; id < WARM_UP + MEASURED; id++) {
                LockSupport.parkNanos(start + id * 1_000_000_000L / PER_SECOND - System.nanoTime());
                var unused = producer.send(new ProducerRecord<>(
                        "events", id % 4, null, "{\"id\":" + id + ",\"sent\":" + System.nanoTime() + "}"));
            }
        }
    }

    private static long[] watch(DeltaTable table, CompletableFuture<?> ingest) throws InterruptedException {
        long[] millis = new long[MEASURED];
        BitSet seen = new BitSet();
        for (long version = -1; seen.cardinality() < MEASURED && !ingest.isDone(); Thread.sleep(5)) {
            Snapshot snapshot = table.snapshot();
            if (snapshot.version() > version) {
                version = snapshot.version();
                try (Stream<Row> scan =
                        snapshot.scan().where("id >= ?", WARM_UP + seen.nextClearBit(0)).stream(Row.class)) {
                    List<Row> rows = scan.toList();
                    long now = System.nanoTime();
                    for (Row row : rows) {
                        int index = (int) row.id() - WARM_UP;
                        if (!seen.get(index)) {
                            seen.set(index);
                            millis[index] = (now - row.sent()) / 1_000_000;
                        }
                    }
                }
            }
        }
        return millis;
    }
}
