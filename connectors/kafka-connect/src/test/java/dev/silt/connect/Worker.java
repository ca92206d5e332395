package dev.silt.connect;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Runs one task on one partition, with the calls that a Connect worker makes. */
final class Worker implements AutoCloseable {
    static final TopicPartition PARTITION = new TopicPartition("orders", 0);

    final List<String> deadLetters = new ArrayList<>();
    String topicId = "first";
    /** The next offset that the consumer delivers. */
    long position;

    private final SiltSinkTask task = new SiltSinkTask(settings -> topics -> Map.of(PARTITION.topic(), topicId));
    private final List<SinkRecord> log;
    private Long seek;

    /** Each setting is {@code name=value}. The partition's records are those of {@code log}. */
    Worker(List<SinkRecord> log, String... settings) {
        this.log = log;
        Map<String, String> given = settings(settings);
        ErrantRecordReporter queue = (record, error) -> {
            deadLetters.add(error.getMessage());
            return CompletableFuture.completedFuture(null);
        };
        task.initialize((SinkTaskContext) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {SinkTaskContext.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("offset")) {
                        seek = (Long) arguments[1];
                    }
                    return method.getName().equals("errantRecordReporter") && given.containsKey("errors.tolerance")
                            ? queue
                            : null;
                }));
        task.start(given);
        task.open(List.of(PARTITION));
    }

    static Map<String, String> settings(String... lines) {
        Map<String, String> settings =
                new HashMap<>(Map.of(SinkSettings.BROKERS, "127.0.0.1:1", SinkSettings.MAX_DELAY, "3600000"));
        for (String line : lines) {
            String[] parts = line.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        return settings;
    }

    /** Delivers the records from the consumer's position on. */
    Worker poll() {
        position = seek == null ? position : seek;
        seek = null;
        task.put(log.subList((int) position, log.size()));
        position = log.size();
        return this;
    }

    /** The offset that the task lets the group commit, or -1. */
    long commit() {
        OffsetAndMetadata offset = task.preCommit(Map.of(PARTITION, new OffsetAndMetadata(position)))
                .get(PARTITION);
        return offset == null ? -1 : offset.offset();
    }

    @Override
    public void close() {
        task.close(List.of(PARTITION));
        task.stop();
    }
}
