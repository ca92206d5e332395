package dev.silt.kafka;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Kafka's clients for one topic, set up as exactly-once needs them. */
final class Clients implements AutoCloseable {
    /** The table alone says where to read, and a topic that is missing is a mistake. */
    private static final Map<String, String> FIXED =
            Map.of("enable.auto.commit", "false", "auto.offset.reset", "none", "allow.auto.create.topics", "false");

    private final String topic;
    private final Map<String, Object> settings = new HashMap<>();
    private @Nullable Admin admin;

    Clients(String topic, Map<String, String> given, String tableId) {
        this.topic = topic;
        settings.put("group.id", "silt-" + tableId);
        settings.put("isolation.level", "read_committed");
        settings.put("max.poll.records", "20000");
        settings.put("enable.metrics.push", "false");
        settings.putAll(given);
        FIXED.forEach((key, value) -> {
            if (!value.equals(settings.computeIfAbsent(key, unused -> value))) {
                throw new InvalidCallException("The Kafka setting " + key + " must stay " + value
                        + ", since Silt keeps the offsets of an existing topic in the table.");
            }
        });
    }

    Consumer<byte[], byte[]> consumer() {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Asks a broker for the id that the topic has now. */
    String topicId() {
        if (admin == null) {
            admin = Admin.create(settings);
        }
        try {
            return Objects.requireNonNull(admin.describeTopics(List.of(topic))
                            .allTopicNames()
                            .get()
                            .get(topic))
                    .topicId()
                    .toString();
        } catch (ExecutionException e) {
            throw explain(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    SiltException explain(Throwable failure) {
        Throwable cause = failure;
        while (cause.getClass() == KafkaException.class && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof SiltException own) {
            return own;
        }
        String reason = cause instanceof UnknownTopicOrPartitionException
                ? "there is no such topic"
                : cause instanceof TimeoutException
                        ? "no broker answered in time"
                        : String.valueOf(cause.getMessage()).replaceFirst("\\.$", "");
        return new StorageException(
                "Could not read the topic \"" + topic + "\" at " + settings.get("bootstrap.servers") + ": " + reason
                        + ".",
                failure,
                cause instanceof RetriableException && !(cause instanceof UnknownTopicOrPartitionException));
    }
}
