package dev.silt.connect;

import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.AppenderFutures;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Sends one Kafka partition's records to their tables. Each table stores its own offset for the partition. Records
 * below it are skipped, and a write is accepted only if it continues from it. So it does no harm if several tasks
 * believe that they own the partition.
 */
final class PartitionFeed {
    final String topicId;
    final Feed feed;

    private final SinkTables tables;
    /** By table, the offset that it will have once all that was sent is stored. */
    private final Map<String, Long> reached = new HashMap<>();

    private final Deque<Sent> sent = new ArrayDeque<>();
    /** The next offset expected from the consumer. A lower one means that the partition was truncated or recreated. */
    private long next;

    private record Sent(long firstOffset, CompletableFuture<Long> durable) {}

    PartitionFeed(TopicPartition partition, String topicId, SinkTables tables) {
        this.topicId = topicId;
        this.tables = tables;
        feed = Feed.ofPartition(partition.topic(), topicId, partition.partition());
    }

    /** The offset that a table has, or will have once all that was sent is stored. */
    long reached(String table) {
        return reached.computeIfAbsent(table, unused -> tables.offset(table, feed, topicId));
    }

    /** Notes that the consumer has been asked to go on from an offset. */
    void resumeAt(long offset) {
        next = offset;
    }

    /** Notes that the consumer has delivered a record. */
    void arrive(long offset) {
        if (offset < next) {
            throw new ConnectException(feed.placePrefix() + offset + " came where offset " + next + " was due. The"
                    + " partition ends before what is stored of it: it was truncated, or its topic was made anew.");
        }
        next = offset + 1;
    }

    /** Writes the messages at or after a table's offset. They must be in offset order. */
    void send(String table, List<Message> messages) {
        long from = reached(table);
        List<Message> run = new ArrayList<>();
        Boolean isJson = null;
        for (Message message : messages) {
            if (message.offset() < from) {
                continue;
            }
            if (message.value() != null) {
                if (isJson != null && isJson != RecordRows.isJson(message)) {
                    write(table, run);
                    run = new ArrayList<>();
                }
                isJson = RecordRows.isJson(message);
            }
            run.add(message);
        }
        write(table, run);
    }

    /**
     * Returns the offset from which records must be read again because a table refused a write, or -1. Throws if a
     * write has failed.
     */
    long refusedFrom() {
        sent.removeIf(call -> call.durable().isDone() && AppenderFutures.isStored(call.durable()));
        return sent.stream().anyMatch(call -> call.durable().isDone() && !AppenderFutures.isStored(call.durable()))
                ? sent.stream().mapToLong(Sent::firstOffset).min().orElseThrow()
                : -1;
    }

    private void write(String table, List<Message> messages) {
        if (!messages.isEmpty()) {
            long to = messages.get(messages.size() - 1).offset() + 1;
            OffsetRange range = new OffsetRange(feed.source(), reached(table), to);
            sent.add(new Sent(messages.get(0).offset(), tables.writer(table).write(feed, messages, range)));
            reached.put(table, to);
        }
    }
}
