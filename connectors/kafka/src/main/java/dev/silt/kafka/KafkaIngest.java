package dev.silt.kafka;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.CreateBuilder;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.log.TableState;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Stores the messages of topics as rows, exactly once, however many consumers run, crash or stall.
 *
 * <pre>{@code
 * KafkaIngest.of("broker:9092", "events", DeltaTable.at("lake/events").appender())
 *         .format(RecordFormat.avro(SchemaRegistry.at("https://registry:8081")))
 *         .deadLetters("lake/events_rejected")
 *         .run();
 * }</pre>
 *
 * <p>A missing table is created from the first messages. One thread sets an ingest up and runs it; any may ask for its
 * {@link #counters}.
 */
public final class KafkaIngest {
    private final Topics topics;
    private final Function<String, AppenderBuilder> appenders;
    private final @Nullable String groupOfManyTables;
    private final Map<String, String> settings = new HashMap<>();
    private final MessageOptions options = new MessageOptions();
    private final Set<String> sameTopicIds = new HashSet<>();
    private final Set<String> newTopicIds = new HashSet<>();
    private RecordFormat format = RecordFormat.json();
    private StartPosition start = StartPosition.earliest();
    private BooleanSupplier stop = () -> false;
    private boolean untilCaughtUp;
    private boolean skipsLost;
    private volatile Writers writers;

    private KafkaIngest(
            String bootstrapServers,
            Topics topics,
            Function<String, AppenderBuilder> appenders,
            @Nullable String groupOfManyTables) {
        this.topics = topics;
        this.appenders = appenders;
        this.groupOfManyTables = groupOfManyTables;
        settings.put("bootstrap.servers", bootstrapServers);
        writers = newWriters();
    }

    /** One topic into one table. {@code appender} names the table, and says how often to commit and whether to upsert. */
    public static KafkaIngest of(String bootstrapServers, String topic, AppenderBuilder appender) {
        return of(bootstrapServers, Topics.of(topic), appender);
    }

    /** Several topics into one table. */
    public static KafkaIngest of(String bootstrapServers, Topics topics, AppenderBuilder appender) {
        return new KafkaIngest(bootstrapServers, topics, topic -> appender, null);
    }

    /**
     * Each topic into a table of its own.
     *
     * @param group the consumer group, which only the copies of this job may share
     * @param appenders gives the appender for a topic's name, once in each run
     */
    public static KafkaIngest perTopic(
            String bootstrapServers, String group, Topics topics, Function<String, AppenderBuilder> appenders) {
        return new KafkaIngest(bootstrapServers, topics, appenders, group);
    }

    /**
     * A setting of Kafka's consumer, such as {@code group.id} or {@code security.protocol}. {@link #run} refuses one that
     * would be ignored, such as a deserializer or a misspelled name.
     */
    public KafkaIngest setting(String key, String value) {
        settings.put(key, value);
        return this;
    }

    /** How records become rows. By default each is a JSON object. */
    public KafkaIngest format(RecordFormat recordFormat) {
        format = recordFormat;
        return this;
    }

    /** Stores a part of each record under its {@linkplain MetadataColumn#defaultName default name}. */
    public KafkaIngest metadataColumn(MetadataColumn part) {
        return metadataColumn(part, part.defaultName());
    }

    /**
     * Stores a part of each record in a column, which is added if the table lacks it. It can be a key or the sequence of
     * an upsert.
     *
     * @throws InvalidCallException if the part or the name has been given before
     */
    public KafkaIngest metadataColumn(MetadataColumn part, String name) {
        options.column(part, name);
        return this;
    }

    /** What becomes of a field that the table lacks. By default it is rejected, unless the appender merges schemas. */
    public KafkaIngest newFields(NewFields treatment) {
        options.newFields(treatment);
        return this;
    }

    /** Skips records without a value in an upsert too, as an append does. By default each deletes its key. */
    public KafkaIngest skipTombstones() {
        options.skipTombstones();
        return this;
    }

    /** Sets the partitions, order and properties of a table that has to be created. It has auto-compaction by default. */
    public KafkaIngest createWith(java.util.function.Consumer<CreateBuilder> definition) {
        options.create(definition);
        return this;
    }

    /** Where to start a topic of which the table has no offset. By default that is its earliest message. */
    public KafkaIngest startAt(StartPosition position) {
        start = position;
        return this;
    }

    /** Puts bad messages into this table, which is created if it is missing. Without one, a bad message ends the run. */
    public KafkaIngest deadLetters(String location) {
        options.deadLetters(location);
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

    /** The counters of the current or last run, over all of its tables. Before the first they are zero. */
    public AppenderCounters counters() {
        return writers.counters();
    }

    /**
     * Reads on the calling thread until it is stopped. After a failure, run it again: it resumes from the tables.
     *
     * @throws BadRowException at a bad message, if there is no dead-letter table. Those before it are stored.
     * @throws dev.silt.columnar.StorageException if Kafka, the registry or the table's store fails
     * @throws InvalidCallException if a setting would be ignored, or does not suit the table
     */
    public IngestResult run() {
        if (!Collections.disjoint(sameTopicIds, newTopicIds)) {
            throw new InvalidCallException("One id cannot be both given to sameTopic(...) and to newTopic(...).");
        }
        return write(() -> {
            if (groupOfManyTables != null) {
                read(groupOfManyTables, start, stop);
                return;
            }
            MessageWriter writer = writers.of("");
            TableState table = writer.latest();
            if (table != null) {
                read(groupOf(table), start, stop);
            } else {
                readIntoNewTable(writer);
            }
        });
    }

    /**
     * Tries the dead letters of these topics again, with this format and these options, and reads no new message. Each that
     * now fits is stored once and leaves the dead-letter table, also if the replay crashes or runs beside others. It needs
     * a broker only to match a pattern with a table for each topic.
     *
     * @throws InvalidCallException if there is no dead-letter table, or the table is an upsert's that has no sequence
     */
    public IngestResult replayDeadLetters() {
        return write(() -> {
            if (groupOfManyTables == null) {
                writers.of("").replay(topics::includes);
            } else {
                withConsumer(groupOfManyTables, (clients, consumer) -> {
                    for (String topic : topics.list(consumer)) {
                        // A topic that has had no rows has no table yet.
                        if (writers.of(topic).latest() != null) {
                            writers.of(topic).replay(topic::equals);
                        }
                    }
                });
            }
        });
    }

    private Writers newWriters() {
        return new Writers(
                topic -> new MessageWriter(appenders.apply(topic), format.open(), options), groupOfManyTables != null);
    }

    private IngestResult write(Runnable work) {
        // A mistaken setting must not leave a table of dead letters behind.
        ConsumerSettings.of(settings, "");
        Writers current = newWriters();
        writers = current;
        try (current) {
            work.run();
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted() || e instanceof BadRowException) {
                throw e;
            }
            // A failure to commit on closing must not hide behind the interrupt.
            current.close();
        }
        return current.result();
    }

    private static String groupOf(TableState table) {
        return "silt-" + table.metadata().id();
    }

    /** The group is named after the table's id, so the consumer is in another until the table exists. */
    private void readIntoNewTable(MessageWriter writer) {
        byte[] location = writer.table().location().getBytes(StandardCharsets.UTF_8);
        AtomicBoolean stopped = new AtomicBoolean();
        read("silt-" + UUID.nameUUIDFromBytes(location), start, () -> {
            stopped.set(stop.getAsBoolean());
            return stopped.get() || writer.isOpen();
        });
        TableState table = writer.latest();
        if (table != null && !stopped.get()) {
            // The start is stored by now, and a topic that has appeared since must be read whole.
            read(groupOf(table), StartPosition.earliest(), stop);
        }
    }

    private void read(String group, StartPosition position, BooleanSupplier until) {
        withConsumer(group, (clients, consumer) -> {
            TopicReader reader = new TopicReader(
                    consumer,
                    topics,
                    writers,
                    new TopicIds(sameTopicIds, newTopicIds),
                    clients::topicIds,
                    new TopicStart(position, skipsLost));
            try {
                reader.run(until, untilCaughtUp);
            } finally {
                reader.leave();
            }
        });
    }

    private void withConsumer(String group, BiConsumer<Clients, Consumer<byte[], byte[]>> work) {
        Clients clients = new Clients(topics, settings, group);
        try (clients) {
            Consumer<byte[], byte[]> consumer = clients.consumer();
            try {
                work.accept(clients, consumer);
            } finally {
                close(consumer);
            }
        } catch (KafkaException e) {
            throw clients.explain(e);
        }
    }

    @SuppressWarnings("deprecation") // Clients before 4.1 lack CloseOptions, which replaces close(Duration).
    private static void close(Consumer<?, ?> consumer) {
        // Interrupted, the consumer would not leave its group, and its partitions would wait for a timeout.
        boolean interrupted = Thread.interrupted();
        consumer.close(Duration.ofSeconds(5));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
