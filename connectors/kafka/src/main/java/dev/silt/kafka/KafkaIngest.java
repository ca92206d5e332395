package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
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
 * Stores the messages of Kafka topics as rows, exactly once, however many consumers run, crash or stall.
 *
 * <pre>{@code
 * KafkaIngest.of("broker:9092", "events", DeltaTable.at("lake/events").appender())
 *         .format(RecordFormat.avro(SchemaRegistry.at("https://registry:8081")))
 *         .deadLetters("lake/events_rejected")
 *         .run();
 * }</pre>
 *
 * <p>Each commit stores the partitions' offsets with the rows, and succeeds only if it continues from the table's
 * offsets. A consumer whose commit is refused goes back to those offsets, so other consumers cause no error.
 *
 * <p>A missing table is created from the first messages. One thread configures and runs an ingest, but any thread may
 * call {@link #counters}.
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

    /**
     * Starts an ingest of one topic into one table. {@code appender} names the table, and says how often to commit and
     * whether to upsert. Nothing happens before {@link #run}.
     */
    public static KafkaIngest of(String bootstrapServers, String topic, AppenderBuilder appender) {
        return of(bootstrapServers, Topics.of(topic), appender);
    }

    /** Starts an ingest of several topics into one table. */
    public static KafkaIngest of(String bootstrapServers, Topics topics, AppenderBuilder appender) {
        return new KafkaIngest(bootstrapServers, topics, topic -> appender, null);
    }

    /**
     * Starts an ingest of each topic into a table of its own.
     *
     * @param group the consumer group, which only instances of this same job may share
     * @param appenders returns the appender for a topic's name, and is called once for each topic in a run
     */
    public static KafkaIngest perTopic(
            String bootstrapServers, String group, Topics topics, Function<String, AppenderBuilder> appenders) {
        return new KafkaIngest(bootstrapServers, topics, appenders, group);
    }

    /**
     * Passes a setting to Kafka's consumer, such as {@code group.id} or {@code security.protocol}. {@link #run} rejects
     * one that would be ignored, such as a deserializer or a misspelled name.
     */
    public KafkaIngest setting(String key, String value) {
        settings.put(key, value);
        return this;
    }

    /** Sets how records become rows. The default is {@link RecordFormat#json}. */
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

    /**
     * Sets what happens to a field that the table lacks. By default the message is rejected, unless the appender merges
     * schemas or the format is Debezium's, in which case the column is added.
     */
    public KafkaIngest newFields(NewFields treatment) {
        options.newFields(treatment);
        return this;
    }

    /**
     * Makes an upsert skip tombstones, which are records without a value. By default each deletes its key. An append
     * always skips them.
     */
    public KafkaIngest skipTombstones() {
        options.skipTombstones();
        return this;
    }

    /** Sets the partitions, order and properties of a table that has to be created. It has auto-compaction by default. */
    public KafkaIngest createWith(java.util.function.Consumer<CreateBuilder> definition) {
        options.create(definition);
        return this;
    }

    /** Sets where to start in a topic for which the table has no offset. The default is the earliest message. */
    public KafkaIngest startAt(StartPosition position) {
        start = position;
        return this;
    }

    /**
     * Puts messages that cannot become rows into a dead-letter table, which is created if it is missing. By default
     * such a message ends the run.
     */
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
     * Declares that the topic with this id is the one that the table was fed from, so reading continues from the stored
     * offsets. It is needed only if the id has changed from or to the zero id that older brokers report. {@link #run}
     * then throws an error that gives the id.
     */
    public KafkaIngest sameTopic(String topicId) {
        sameTopicIds.add(topicId);
        return this;
    }

    /**
     * Declares that the topic with this id is a new one, to be read from its start. It is the alternative to
     * {@link #sameTopic}.
     */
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

    /**
     * Ends the run once this condition, or one given earlier, is true. An interrupt ends it too. The messages that were
     * read are committed first.
     */
    public KafkaIngest stopWhen(BooleanSupplier condition) {
        BooleanSupplier earlier = stop;
        stop = () -> earlier.getAsBoolean() || condition.getAsBoolean();
        return this;
    }

    /** Returns the counters of the current or last run, summed over its tables. Before the first run they are zero. */
    public AppenderCounters counters() {
        return writers.counters();
    }

    /**
     * Reads and commits on the calling thread until it is stopped. After a failure, run it again: it resumes from the
     * offsets in the tables.
     *
     * @throws BadRowException at a bad message, if there is no dead-letter table. The messages before it are stored.
     * @throws BadInputException if Kafka has deleted messages that the table lacks and {@link #skipLostMessages} was
     *     not called, or a partition ends before the stored offset
     * @throws StorageException if Kafka, the registry or the table's store fails
     * @throws InvalidCallException if a setting would be ignored or does not suit the table, or a topic's id has
     *     changed in the way that {@link #sameTopic} describes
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
     * Tries these topics' dead letters again with the current format and options, and reads no new message. Each one
     * that now fits is stored exactly once and removed from the dead-letter table, even if the replay crashes or runs
     * beside another. It contacts a broker only for {@link #perTopic} with a pattern.
     *
     * @throws InvalidCallException if there is no dead-letter table, or the appender upserts without a sequence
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
        // Validate the settings first, so that a mistake in them does not leave a new dead-letter table behind.
        ConsumerSettings.of(settings, "");
        Writers current = newWriters();
        writers = current;
        try (current) {
            work.run();
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted() || e instanceof BadRowException) {
                throw e;
            }
            // The exception came from the interrupt. Close again, which throws if the last commit failed.
            current.close();
        }
        return current.result();
    }

    private static String groupOf(TableState table) {
        return "silt-" + table.metadata().id();
    }

    /**
     * Reads until the table has been created, and then joins the usual consumer group. That group is named after the
     * table's id, so until then one named after the location is used.
     */
    private void readIntoNewTable(MessageWriter writer) {
        byte[] location = writer.table().location().getBytes(StandardCharsets.UTF_8);
        AtomicBoolean stopped = new AtomicBoolean();
        read("silt-" + UUID.nameUUIDFromBytes(location), start, () -> {
            stopped.set(stop.getAsBoolean());
            return stopped.get() || writer.isOpen();
        });
        TableState table = writer.latest();
        if (table != null && !stopped.get()) {
            // The start position is stored by now. A topic that has appeared since must be read from its beginning.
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
        // An interrupted consumer would not leave its group, and its partitions would be reassigned only after a
        // timeout.
        boolean interrupted = Thread.interrupted();
        consumer.close(Duration.ofSeconds(5));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
