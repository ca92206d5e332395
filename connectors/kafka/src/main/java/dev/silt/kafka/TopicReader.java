package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.AppenderFutures;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;

/**
 * The consumer's poll loop. The consumer group only distributes partitions, and exactly-once does not depend on it: the
 * table accepts a partition's messages only from its stored offset, and a consumer whose write is refused seeks back to
 * that offset.
 */
final class TopicReader implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);
    /**
     * A pause when the consumer has caught up. Each poll with messages costs a request for the topic's id, so it pays
     * to let a few accumulate.
     */
    private static final Duration PAUSE_AT_THE_END = Duration.ofMillis(20);

    private final Consumer<byte[], byte[]> consumer;
    private final Topics topics;
    private final Writers writers;
    private final TopicIds ids;
    private final Function<Collection<String>, Map<String, String>> askForIds;
    private final TopicStart start;
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private final Map<String, String> idOfTopic = new HashMap<>();
    private List<String> topicsAtStart = List.of();
    private boolean joined;

    /** A write that was handed to the appender, with its end offset and the future of its commit. */
    private record Sent(long to, CompletableFuture<Long> durable) {}

    /** The progress of one assigned partition. */
    private static final class Cursor {
        final Feed feed;
        final MessageWriter writer;
        final Deque<Sent> sent = new ArrayDeque<>();
        /** The offset that the table will have once all that was sent is stored. */
        long offset;

        Cursor(Feed feed, MessageWriter writer) {
            this.writer = writer;
            this.feed = feed;
        }
    }

    TopicReader(
            Consumer<byte[], byte[]> consumer,
            Topics topics,
            Writers writers,
            TopicIds ids,
            Function<Collection<String>, Map<String, String>> askForIds,
            TopicStart start) {
        this.consumer = consumer;
        this.topics = topics;
        this.writers = writers;
        this.ids = ids;
        this.askForIds = askForIds;
        this.start = start;
    }

    void run(BooleanSupplier stop, boolean untilCaughtUp) {
        Map<String, String> found = new TreeMap<>(askForIds.apply(topics.list(consumer)));
        if (found.isEmpty() && untilCaughtUp) {
            throw new InvalidCallException("There is nothing to catch up with: Kafka has none of " + topics + ".");
        }
        topicsAtStart = List.copyOf(found.keySet());
        found.forEach((topic, id) -> {
            useId(topic, id);
            start.store(consumer, topics, topic, id, writers.of(topic));
        });
        topics.subscribe(consumer, this);
        while (!stop.getAsBoolean()) {
            poll();
            checkCommits();
            if (untilCaughtUp && isCaughtUp()) {
                writers.flush();
                checkCommits();
                if (isCaughtUp() && confirmIds(topicsAtStart)) {
                    return;
                }
            }
        }
        writers.flush();
        checkCommits();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        partitions.forEach(this::open);
    }

    // Commit what is pending, so that the next owner does not read messages that the table would then refuse.
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        joined = false;
        boolean pending = false;
        for (TopicPartition partition : partitions) {
            Cursor cursor = cursors.remove(partition);
            pending |= cursor != null && !cursor.sent.isEmpty();
        }
        if (pending) {
            writers.flush();
        }
    }

    /** Forgets the partitions, so that closing the consumer has nothing left to wait for. */
    void leave() {
        cursors.clear();
    }

    private void poll() {
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            if (!records.isEmpty() && confirmTopics(records.partitions())) {
                send(records);
                if (cursors.keySet().stream()
                        .allMatch(partition -> consumer.currentLag(partition).orElse(1) == 0)) {
                    LockSupport.parkNanos(PAUSE_AT_THE_END.toNanos());
                }
            }
            skipTransactionMarkers();
        } catch (OffsetOutOfRangeException e) {
            if (confirmTopics(e.partitions())) {
                e.offsetOutOfRangePartitions().forEach(this::recover);
            }
        }
    }

    private boolean confirmTopics(Collection<TopicPartition> partitions) {
        return confirmIds(
                partitions.stream().map(TopicPartition::topic).distinct().toList());
    }

    /**
     * Checks that the topics still have the ids under which their offsets are stored. Kafka's consumer silently keeps
     * its position when a topic is deleted and created again. If this returns false, the caller must drop what it
     * polled, and reading resumes from the tables' offsets.
     */
    private boolean confirmIds(List<String> names) {
        Map<String, String> current;
        try {
            current = askForIds.apply(names);
        } catch (SiltException e) {
            if (!(e.getCause() instanceof TimeoutException)) {
                throw e;
            }
            // The consumer keeps waiting while brokers are unreachable, so a time-out here must not end the run either.
            restart();
            return false;
        }
        if (current.size() == names.size() && idOfTopic.entrySet().containsAll(current.entrySet())) {
            return true;
        }
        writers.flush();
        current.forEach(this::useId);
        topicsAtStart = topicsAtStart.stream()
                .filter(topic -> current.containsKey(topic) || !names.contains(topic))
                .toList();
        restart();
        return false;
    }

    private void useId(String topic, String id) {
        if (!id.equals(idOfTopic.get(topic))) {
            ids.prepare(topic, id, writers.of(topic));
            idOfTopic.put(topic, id);
            ends.keySet().removeIf(partition -> partition.topic().equals(topic));
        }
    }

    private void restart() {
        writers.flush();
        checkCommits();
        List.copyOf(cursors.keySet()).forEach(this::open);
    }

    private void open(TopicPartition partition) {
        Cursor cursor = new Cursor(feed(partition), writers.of(partition.topic()));
        cursors.put(partition, cursor);
        resume(partition, cursor);
    }

    /**
     * A topic that has only just matched the pattern has no known id yet. Its first messages then fail
     * {@link #confirmIds}, which fetches the id.
     */
    private Feed feed(TopicPartition partition) {
        return Feed.ofPartition(
                partition.topic(), idOfTopic.getOrDefault(partition.topic(), ""), partition.partition());
    }

    private void resume(TopicPartition partition, Cursor cursor) {
        cursor.sent.clear();
        cursor.offset = cursor.writer.offset(cursor.feed.source());
        if (cursor.offset == 0) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, cursor.offset);
        }
    }

    private void send(ConsumerRecords<byte[], byte[]> records) {
        cursors.forEach((partition, cursor) -> {
            List<ConsumerRecord<byte[], byte[]>> polled = records.records(partition);
            if (!polled.isEmpty()) {
                List<Message> messages = new ArrayList<>(polled.size());
                polled.forEach(record -> messages.add(message(record)));
                send(cursor, messages, polled.get(polled.size() - 1).offset() + 1);
            }
        });
    }

    private static Message message(ConsumerRecord<byte[], byte[]> record) {
        Header[] headers = record.headers().toArray();
        return new Message(
                record.offset(),
                record.key(),
                record.value(),
                record.timestamp(),
                headers.length == 0
                        ? List.of()
                        : Stream.of(headers)
                                .map(header -> new Message.Header(header.key(), header.value()))
                                .toList(),
                record);
    }

    private void send(Cursor cursor, List<Message> messages, long to) {
        if (to != cursor.offset) {
            OffsetRange range = new OffsetRange(cursor.feed.source(), cursor.offset, to);
            cursor.sent.add(new Sent(to, cursor.writer.write(cursor.feed, messages, range)));
            cursor.offset = to;
        }
    }

    /**
     * Advances the stored offsets past transaction markers and aborted messages, which would otherwise look like lost
     * messages once Kafka has deleted them. Clients before 4.0 show them only in the consumer's position. Asking for
     * that can throw, so everything that was polled must have been sent before this is called.
     */
    private void skipTransactionMarkers() {
        Map<TopicPartition, Long> ahead = new HashMap<>();
        cursors.forEach((partition, cursor) -> {
            long position = knownPosition(partition);
            if (position > cursor.offset) {
                ahead.put(partition, position);
            }
        });
        if (!ahead.isEmpty() && confirmTopics(ahead.keySet())) {
            ahead.forEach(
                    (partition, position) -> send(Objects.requireNonNull(cursors.get(partition)), List.of(), position));
        }
    }

    /** The next offset that the consumer will fetch, or 0 while it still has to ask a broker. */
    private long knownPosition(TopicPartition partition) {
        try {
            return consumer.position(partition, Duration.ZERO);
        } catch (TimeoutException e) {
            return 0;
        }
    }

    private void checkCommits() {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        cursors.forEach((partition, cursor) -> {
            while (!cursor.sent.isEmpty() && cursor.sent.getFirst().durable().isDone()) {
                Sent sent = cursor.sent.removeFirst();
                if (AppenderFutures.isStored(sent.durable())) {
                    stored.put(partition, new OffsetAndMetadata(sent.to()));
                } else {
                    cursor.writer.flush();
                    resume(partition, cursor);
                }
            }
        });
        if (!stored.isEmpty()) {
            // The group's offsets serve only tools that monitor lag, so a failure is ignored.
            consumer.commitAsync(stored, (offsets, failure) -> {});
        }
    }

    private void recover(TopicPartition partition, long wanted) {
        Cursor cursor = Objects.requireNonNull(cursors.get(partition));
        long expected = cursor.offset;
        cursor.writer.flush();
        resume(partition, cursor);
        if (cursor.offset != expected || cursor.offset == 0) {
            return;
        }
        long earliest = earliest(partition);
        if (wanted >= earliest) {
            throw new BadInputException(cursor.feed.placePrefix() + wanted
                    + ": the table has stored messages up to here, but the partition ends"
                    + " earlier. It was truncated, or the topic was deleted and made anew.");
        }
        start.reportLoss(cursor.feed, wanted, earliest);
        consumer.seek(partition, earliest);
    }

    /** Whether every partition of the topics is read up to where it ended when this was first asked. */
    private boolean isCaughtUp() {
        ends.keySet().removeIf(partition -> !topicsAtStart.contains(partition.topic()));
        for (String topic : topicsAtStart) {
            if (!ends.containsKey(new TopicPartition(topic, 0))) {
                ends.putAll(consumer.endOffsets(Clients.partitions(consumer, topic)));
            }
        }
        return joined
                && topicsAtStart.stream().allMatch(topic -> ends.containsKey(new TopicPartition(topic, 0)))
                && cursors.keySet().stream()
                        .allMatch(partition -> consumer.position(partition) >= ends.getOrDefault(partition, 0L))
                && ends.entrySet().stream()
                        .allMatch(end -> cursors.containsKey(end.getKey()) || isStored(end.getKey(), end.getValue()));
    }

    /** Whether the table has everything before {@code end} of a partition that is assigned to another consumer. */
    private boolean isStored(TopicPartition partition, long end) {
        long offset = writers.of(partition.topic()).offset(feed(partition).source());
        return offset >= end || ((offset == 0 || start.skipsLost()) && earliest(partition) >= end);
    }

    private long earliest(TopicPartition partition) {
        return Objects.requireNonNull(
                consumer.beginningOffsets(List.of(partition)).get(partition));
    }
}
