package dev.silt.connect;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.table.messages.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/**
 * The sink's task, which hands records to an appender for each table. The offsets in the tables decide what is stored.
 * The consumer group's offsets never run ahead of them, and are used as the starting point only if no table gives one.
 */
// Connect calls start before any other method.
@SuppressWarnings("NullAway.Init")
public final class SiltSinkTask extends SinkTask {
    /** How soon an idle task is called again, to notice that a commit has failed or was refused. */
    private static final long IDLE_MILLIS = 1000;

    private final Function<Map<String, Object>, TopicLookup> lookups;
    private final RecordEncoding encoding = new RecordEncoding();
    private final Map<TopicPartition, PartitionFeed> feeds = new HashMap<>();
    /** Partitions for which a seek is pending. Their current positions must not be committed to the group. */
    private final Set<TopicPartition> seeking = new HashSet<>();

    private Routes routes;
    private @Nullable SinkTables tables;
    private @Nullable TopicLookup topics;
    private @Nullable ErrantRecordReporter reporter;
    private @Nullable RuntimeException failure;

    /** Creates a task. Kafka Connect calls this. */
    public SiltSinkTask() {
        this(TopicLookup::of);
    }

    SiltSinkTask(Function<Map<String, Object>, TopicLookup> lookups) {
        this.lookups = lookups;
    }

    @Override
    public String version() {
        return new SiltSinkConnector().version();
    }

    @Override
    public void start(Map<String, String> given) {
        SinkSettings settings = new SinkSettings(given);
        routes = new Routes(settings);
        reporter = context.errantRecordReporter();
        tables = new SinkTables(
                settings, reporter == null ? null : (message, error) -> report(RecordEncoding.record(message), error));
        topics = lookups.apply(settings.kafka());
    }

    @Override
    public void open(Collection<TopicPartition> partitions) {
        try {
            Map<String, String> ids = ids(partitions);
            partitions.forEach(partition -> resume(partition, Objects.requireNonNull(ids.get(partition.topic())), -1));
        } catch (SiltException e) {
            throw explain(e);
        }
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        Map<TopicPartition, List<SinkRecord>> byPartition = new LinkedHashMap<>();
        for (SinkRecord record : records) {
            byPartition
                    .computeIfAbsent(
                            new TopicPartition(record.originalTopic(), record.originalKafkaPartition()),
                            unused -> new ArrayList<>())
                    .add(record);
        }
        context.timeout(IDLE_MILLIS);
        // Connect delivers the same records again after a RetriableException, so nothing may change before this.
        Map<String, String> ids = ids(byPartition.keySet());
        seeking.clear();
        try {
            if (failure != null) {
                throw failure;
            }
            for (TopicPartition partition : List.copyOf(feeds.keySet())) {
                advance(partition, ids.get(partition.topic()), byPartition.getOrDefault(partition, List.of()));
            }
        } catch (RuntimeException e) {
            failure = e;
            throw e instanceof SiltException own ? explain(own) : e;
        }
    }

    /**
     * Commits the pending rows, and returns the offsets of the partitions whose delivered records are now all stored.
     */
    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> delivered) {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        try {
            tables().flush();
            delivered.forEach((partition, offset) -> {
                PartitionFeed feed = feeds.get(partition);
                if (feed != null && !seeking.contains(partition) && feed.refusedFrom() < 0) {
                    stored.put(partition, offset);
                }
            });
        } catch (RuntimeException e) {
            // If preCommit throws, Connect only rewinds the consumer. The failure is kept so that the next put fails
            // the task.
            failure = e;
        }
        return failure == null ? stored : Map.of();
    }

    @Override
    public void close(Collection<TopicPartition> partitions) {
        partitions.forEach(feeds::remove);
    }

    @Override
    public void stop() {
        try (TopicLookup ignored = topics) {
            if (tables != null) {
                tables.close();
            }
        }
    }

    private void advance(TopicPartition partition, @Nullable String topicId, List<SinkRecord> records) {
        PartitionFeed feed = Objects.requireNonNull(feeds.get(partition));
        if (topicId != null && !topicId.equals(feed.topicId)) {
            tables().flush();
            resume(partition, topicId, 0);
        } else if (feed.refusedFrom() >= 0) {
            tables().flush();
            resume(partition, feed.topicId, feed.refusedFrom());
        } else {
            send(feed, records);
        }
    }

    /**
     * Resets a partition's state and seeks to its table's offset. If there is none it seeks to {@code otherwise},
     * unless that is -1.
     */
    private void resume(TopicPartition partition, String topicId, long otherwise) {
        PartitionFeed feed = new PartitionFeed(partition, topicId, tables());
        feeds.put(partition, feed);
        String table = routes.ofTopic(partition.topic());
        long stored = table == null ? 0 : feed.reached(table);
        long offset = stored > 0 ? stored : otherwise;
        if (offset >= 0) {
            feed.resumeAt(offset);
            context.offset(partition, offset);
            seeking.add(partition);
        }
    }

    private void send(PartitionFeed feed, List<SinkRecord> records) {
        Map<String, List<Message>> byTable = new LinkedHashMap<>();
        for (SinkRecord record : records) {
            feed.arrive(record.originalKafkaOffset());
            try {
                Message message = RecordEncoding.message(record);
                String table = routes.of(record, () -> encoding.value(message));
                if (table != null) {
                    byTable.computeIfAbsent(table, unused -> new ArrayList<>()).add(message);
                }
            } catch (BadValueException e) {
                report(record, e.at(row -> place(feed, record)));
            } catch (BadRowException e) {
                report(record, new BadRowException(place(feed, record), e.column(), e.problem()));
            }
        }
        byTable.forEach(feed::send);
    }

    /** Returns once the dead-letter queue has the record. Throws if errors are not tolerated. */
    private void report(SinkRecord record, BadRowException error) {
        if (reporter == null) {
            throw error;
        }
        try {
            reporter.report(record, explain(error)).get();
        } catch (ExecutionException e) {
            throw new ConnectException("The dead-letter queue did not take a bad record: " + error.getMessage(), e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private Map<String, String> ids(Collection<TopicPartition> partitions) {
        return partitions.isEmpty()
                ? Map.of()
                : Objects.requireNonNull(topics)
                        .ids(partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
    }

    private SinkTables tables() {
        return Objects.requireNonNull(tables);
    }

    private static String place(PartitionFeed feed, SinkRecord record) {
        return feed.feed.placePrefix() + record.originalKafkaOffset();
    }

    private static ConnectException explain(SiltException error) {
        return new ConnectException(SinkSettings.withSettings(String.valueOf(error.getMessage())), error);
    }
}
