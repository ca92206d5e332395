package dev.silt.kafka;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.Internals;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.messages.MessageWriter;
import dev.silt.text.JsonMessages;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Stores each JSON message of a topic as a row, exactly once, however many consumers run, crash or stall.
 *
 * <pre>{@code KafkaIngest.of("broker:9092", "events", table.appender()).deadLetters("events_rejected").run();}</pre>
 *
 * <p>A partition for which the table has no offset is read from its earliest message.
 */
public final class KafkaIngest {
    private final String topic;
    private final AppenderBuilder appender;
    private final Map<String, String> settings = new HashMap<>();
    private final Set<String> sameTopicIds = new HashSet<>();
    private final Set<String> newTopicIds = new HashSet<>();
    private @Nullable String deadLetters;
    private BooleanSupplier stop = () -> false;
    private boolean untilCaughtUp;
    private boolean skipsLost;
    private volatile @Nullable MessageWriter running;

    private KafkaIngest(String topic, AppenderBuilder appender) {
        this.topic = topic;
        this.appender = appender;
    }

    /** {@code appender} names the table, and says how often to commit and whether to upsert. */
    public static KafkaIngest of(String bootstrapServers, String topic, AppenderBuilder appender) {
        return new KafkaIngest(topic, appender).setting("bootstrap.servers", bootstrapServers);
    }

    /** A setting of Kafka's consumer, such as {@code group.id} or {@code security.protocol}. */
    public KafkaIngest setting(String key, String value) {
        settings.put(key, value);
        return this;
    }

    /** Puts bad messages into this table, which is created if it is missing. Without one, a bad message ends the run. */
    public KafkaIngest deadLetters(String location) {
        deadLetters = location;
        return this;
    }

    /** Goes on if Kafka has deleted messages that the table lacks. By default that ends the run. */
    public KafkaIngest skipLostMessages() {
        skipsLost = true;
        return this;
    }

    /**
     * Says that the topic with this id is the one that the table was fed from, so reading goes on from the stored offsets.
     * It is needed only if the id has changed from or to the zero id of older brokers; {@link #run} then throws, naming it.
     */
    public KafkaIngest sameTopic(String topicId) {
        sameTopicIds.add(topicId);
        return this;
    }

    /** The other answer than {@link #sameTopic}: the topic with this id is a new one, and is read from its start. */
    public KafkaIngest newTopic(String topicId) {
        newTopicIds.add(topicId);
        return this;
    }

    /**
     * Ends the run once the table has every partition up to where it ended when the run began. That includes waiting for
     * other consumers of the group, or for the group to give up on one that was killed.
     */
    public KafkaIngest untilCaughtUp() {
        untilCaughtUp = true;
        return this;
    }

    /** Ends the run once this or an earlier condition is true, as an interrupt does. What was read is committed first. */
    public KafkaIngest stopWhen(BooleanSupplier condition) {
        BooleanSupplier earlier = stop;
        stop = () -> earlier.getAsBoolean() || condition.getAsBoolean();
        return this;
    }

    /** The counters of the current or last run, or null before the first. Any thread may ask. */
    public @Nullable AppenderCounters counters() {
        MessageWriter writer = running;
        return writer == null ? null : writer.appender().counters();
    }

    /** Reads on the calling thread until it is stopped. After a failure, run it again: it resumes from the table. */
    public IngestResult run() {
        if (!Collections.disjoint(sameTopicIds, newTopicIds)) {
            throw new InvalidCallException("One id cannot be both given to sameTopic(...) and to newTopic(...).");
        }
        Clients clients = new Clients(
                topic,
                settings,
                Internals.log(appender.table()).latest().metadata().id());
        MessageWriter writer = new MessageWriter(appender, JsonMessages::parse, deadLetters);
        running = writer;
        try (clients;
                writer) {
            read(clients, writer);
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted() || e instanceof BadRowException) {
                throw e instanceof KafkaException ? clients.explain(e) : e;
            }
            // A failure to commit on closing must not hide behind the interrupt.
            writer.close();
        }
        MessageWriter.Totals stored = writer.totals();
        return new IngestResult(stored.rows(), stored.deadLetters(), stored.commits(), stored.version());
    }

    @SuppressWarnings("deprecation") // Clients before 4.1 lack CloseOptions, which replaces close(Duration).
    private void read(Clients clients, MessageWriter writer) {
        Consumer<byte[], byte[]> consumer = clients.consumer();
        TopicIds ids = new TopicIds(appender.table(), topic, sameTopicIds, newTopicIds);
        TopicReader reader = new TopicReader(consumer, writer, ids, clients::topicId, skipsLost);
        try {
            reader.run(stop, untilCaughtUp);
        } finally {
            reader.leave();
            // Interrupted, the consumer would not leave its group, and its partitions would wait for a timeout.
            boolean interrupted = Thread.interrupted();
            consumer.close(Duration.ofSeconds(5));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
