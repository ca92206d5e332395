package dev.silt.kafka;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Creates the Kafka consumer and admin client for a run, and translates their errors into Silt's. */
final class Clients implements AutoCloseable {
    private final Topics topics;
    private final Map<String, Object> settings;
    private @Nullable Admin admin;

    /** {@code group} is used unless the settings name one. */
    Clients(Topics topics, Map<String, String> given, String group) {
        this.topics = topics;
        settings = ConsumerSettings.of(given, group);
    }

    static List<TopicPartition> partitions(Consumer<?, ?> consumer, String topic) {
        return consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    Consumer<byte[], byte[]> consumer() {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Asks a broker for the ids that topics have now. One that matched a pattern and has been deleted is left out. */
    Map<String, String> topicIds(Collection<String> names) {
        if (admin == null) {
            admin = Admin.create(settings);
        }
        Map<String, String> ids = new HashMap<>();
        admin.describeTopics(names).topicNameValues().forEach((name, description) -> {
            try {
                ids.put(name, description.get().topicId().toString());
            } catch (ExecutionException e) {
                if (!(topics.isPattern() && e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw explain(Topics.of(name), Objects.requireNonNullElse(e.getCause(), e));
                }
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        });
        return ids;
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    SiltException explain(Throwable failure) {
        return explain(topics, failure);
    }

    private SiltException explain(Topics read, Throwable failure) {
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
                "Could not read " + read + " at " + settings.get("bootstrap.servers") + ": " + reason + ".",
                failure,
                cause instanceof RetriableException && !(cause instanceof UnknownTopicOrPartitionException));
    }
}
