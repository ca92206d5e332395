package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.LoggerFactory;

/**
 * The poll loop. The group only shares out the work: whoever owns a partition, the table takes its messages only from
 * the offset that it has stored, and a consumer that is refused goes back to that offset.
 */
final class TopicReader implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);
    /** Each poll that brings messages costs a request for the topic's id, so a trickle is let to gather. */
    private static final Duration PAUSE_AT_THE_END = Duration.ofMillis(20);

    private final Consumer<byte[], byte[]> consumer;
    private final MessageWriter writer;
    private final TopicIds ids;
    private final Supplier<String> topicId;
    private final boolean skipsLost;
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private String id = "";
    private boolean joined;

    private record Sent(long to, CompletableFuture<Long> durable) {}

    private static final class Cursor {
        final Feed feed;
        final Deque<Sent> sent = new ArrayDeque<>();
        /** The offset that the table will have once all that was sent is stored. */
        long offset;

        Cursor(Feed feed) {
            this.feed = feed;
        }
    }

    TopicReader(
            Consumer<byte[], byte[]> consumer,
            MessageWriter writer,
            TopicIds ids,
            Supplier<String> topicId,
            boolean skipsLost) {
        this.consumer = consumer;
        this.writer = writer;
        this.ids = ids;
        this.topicId = topicId;
        this.skipsLost = skipsLost;
    }

    void run(BooleanSupplier stop, boolean untilCaughtUp) {
        startTopic(topicId.get());
        consumer.subscribe(List.of(ids.topic()), this);
        while (!stop.getAsBoolean()) {
            poll();
            settle();
            if (untilCaughtUp && isCaughtUp()) {
                writer.appender().flush();
                settle();
                if (isCaughtUp() && confirmTopic()) {
                    return;
                }
            }
        }
        writer.appender().flush();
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
            writer.appender().flush();
        }
    }

    /** Forgets the partitions, so that closing the consumer has nothing left to wait for. */
    void leave() {
        cursors.clear();
    }

    private void poll() {
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            if (!records.isEmpty() && confirmTopic()) {
                send(records);
                if (cursors.keySet().stream()
                        .allMatch(partition -> consumer.currentLag(partition).orElse(1) == 0)) {
                    LockSupport.parkNanos(PAUSE_AT_THE_END.toNanos());
                }
            }
            passTransactionMarkers();
        } catch (OffsetOutOfRangeException e) {
            if (confirmTopic()) {
                e.offsetOutOfRangePartitions().forEach(this::recover);
            }
        }
    }

    /**
     * Whether all that was fetched came from the topic whose offsets are being stored. Kafka's consumer keeps its position
     * when a topic is made anew, and does not tell. If the answer is no, reading goes on from the table's offsets.
     */
    private boolean confirmTopic() {
        String current;
        try {
            current = topicId.get();
        } catch (SiltException e) {
            if (!(e.getCause() instanceof TimeoutException)) {
                throw e;
            }
            // The consumer waits for brokers that are away, so this must not end the run either.
            restart();
            return false;
        }
        if (current.equals(id)) {
            return true;
        }
        startTopic(current);
        return false;
    }

    private void startTopic(String newId) {
        writer.appender().flush();
        ids.prepare(newId, writer.appender());
        id = newId;
        ends.clear();
        restart();
    }

    private void restart() {
        writer.appender().flush();
        settle();
        List.copyOf(cursors.keySet()).forEach(this::open);
    }

    private void open(TopicPartition partition) {
        Cursor cursor = new Cursor(feed(partition));
        cursors.put(partition, cursor);
        resume(partition, cursor);
    }

    private Feed feed(TopicPartition partition) {
        return TopicIds.feed(partition.topic(), id, partition.partition());
    }

    private void resume(TopicPartition partition, Cursor cursor) {
        cursor.sent.clear();
        cursor.offset = writer.appender().offset(cursor.feed.source());
        if (cursor.offset == 0) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, cursor.offset);
        }
    }

    private void send(ConsumerRecords<byte[], byte[]> records) {
        cursors.forEach((partition, cursor) -> {
            List<Message> messages = new ArrayList<>();
            long to = cursor.offset;
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                messages.add(new Message(record.offset(), record.key(), record.value()));
                to = record.offset() + 1;
            }
            send(cursor, messages, to);
        });
    }

    private void send(Cursor cursor, List<Message> messages, long to) {
        if (to != cursor.offset) {
            OffsetRange range = new OffsetRange(cursor.feed.source(), cursor.offset, to);
            cursor.sent.add(new Sent(to, writer.write(cursor.feed, messages, range)));
            cursor.offset = to;
        }
    }

    /**
     * Transaction markers and aborted messages take offsets too. Left behind, they would later look like lost messages.
     * Clients before 4.0 show them only in the consumer's position. Asking for it can throw, so all that was polled must
     * have been sent by now.
     */
    private void passTransactionMarkers() {
        Map<Cursor, Long> ahead = new HashMap<>();
        cursors.forEach((partition, cursor) -> {
            long position = knownPosition(partition);
            if (position > cursor.offset) {
                ahead.put(cursor, position);
            }
        });
        if (!ahead.isEmpty() && confirmTopic()) {
            ahead.forEach((cursor, position) -> send(cursor, List.of(), position));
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
                    writer.appender().flush();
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
        writer.appender().flush();
        resume(partition, cursor);
        if (cursor.offset != expected || cursor.offset == 0) {
            return;
        }
        long earliest = earliest(partition);
        String place = cursor.feed.placePrefix() + wanted;
        if (wanted >= earliest) {
            throw new BadInputException(place + ": the table has stored messages up to here, but the partition ends"
                    + " earlier. It was truncated, or the topic was deleted and made anew.");
        }
        String loss = place + ": Kafka has deleted the messages before offset " + earliest + ", which the table lacks.";
        if (!skipsLost) {
            throw new BadInputException(loss + " To go on without them, use skipLostMessages().");
        }
        LoggerFactory.getLogger(KafkaIngest.class).warn("{} Going on without them.", loss);
        consumer.seek(partition, earliest);
    }

    /** Whether every partition of the topic is read up to where it ended when this was first asked. */
    private boolean isCaughtUp() {
        if (ends.isEmpty()) {
            ends.putAll(consumer.endOffsets(consumer.partitionsFor(ids.topic()).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList()));
        }
        return joined
                && !ends.isEmpty()
                && cursors.keySet().stream()
                        .allMatch(partition -> consumer.position(partition) >= ends.getOrDefault(partition, 0L))
                && ends.entrySet().stream()
                        .allMatch(end -> cursors.containsKey(end.getKey()) || isStored(end.getKey(), end.getValue()));
    }

    /** Whether nothing before an offset is left to store of a partition that the group has given to another consumer. */
    private boolean isStored(TopicPartition partition, long end) {
        long offset = writer.appender().offset(feed(partition).source());
        return offset >= end || ((offset == 0 || skipsLost) && earliest(partition) >= end);
    }

    private long earliest(TopicPartition partition) {
        return Objects.requireNonNull(
                consumer.beginningOffsets(List.of(partition)).get(partition));
    }
}
