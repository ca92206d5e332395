package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.messages.Outcomes;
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
 * The poll loop. The group only shares out the work: whoever owns a partition, the table takes its messages only from
 * the offset that it has stored, and a consumer that is refused goes back to that offset.
 */
final class TopicReader implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);
    /** Each poll that brings messages costs a request for the topic's id, so a trickle is let to gather. */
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

    private record Sent(long to, CompletableFuture<Long> durable) {}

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
            settle();
            if (untilCaughtUp && isCaughtUp()) {
                writers.flush();
                settle();
                if (isCaughtUp() && confirmIds(topicsAtStart)) {
                    return;
                }
            }
        }
        writers.flush();
        settle();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        partitions.forEach(this::open);
    }

    // Committing now spares the next owner from reading the same messages in vain.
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
            passTransactionMarkers();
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
     * Whether all that was fetched came from the topics whose offsets are being stored. Kafka's consumer keeps its position
     * when a topic is made anew, and does not tell. If the answer is no, reading goes on from the tables' offsets.
     */
    private boolean confirmIds(List<String> names) {
        Map<String, String> current;
        try {
            current = askForIds.apply(names);
        } catch (SiltException e) {
            if (!(e.getCause() instanceof TimeoutException)) {
                throw e;
            }
            // The consumer waits for brokers that are away, so this must not end the run either.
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
        settle();
        List.copyOf(cursors.keySet()).forEach(this::open);
    }

    private void open(TopicPartition partition) {
        Cursor cursor = new Cursor(feed(partition), writers.of(partition.topic()));
        cursors.put(partition, cursor);
        resume(partition, cursor);
    }

    /** A topic that has just come to match the pattern has no id yet. Its first messages fail to confirm it, which gets one. */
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
     * Transaction markers and aborted messages take offsets too. Left behind, they would later look like lost messages.
     * Clients before 4.0 show them only in the consumer's position. Asking for it can throw, so all that was polled must
     * have been sent by now.
     */
    private void passTransactionMarkers() {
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

    private void settle() {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        cursors.forEach((partition, cursor) -> {
            while (!cursor.sent.isEmpty() && cursor.sent.getFirst().durable().isDone()) {
                Sent sent = cursor.sent.removeFirst();
                if (Outcomes.isStored(sent.durable())) {
                    stored.put(partition, new OffsetAndMetadata(sent.to()));
                } else {
                    cursor.writer.flush();
                    resume(partition, cursor);
                }
            }
        });
        if (!stored.isEmpty()) {
            // Only for tools that watch the group's lag, so a failure does not matter.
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

    /** Whether nothing before an offset is left to store of a partition that the group has given to another consumer. */
    private boolean isStored(TopicPartition partition, long end) {
        long offset = writers.of(partition.topic()).offset(feed(partition).source());
        return offset >= end || ((offset == 0 || start.skipsLost()) && earliest(partition) >= end);
    }

    private long earliest(TopicPartition partition) {
        return Objects.requireNonNull(
                consumer.beginningOffsets(List.of(partition)).get(partition));
    }
}
