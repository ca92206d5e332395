package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.MessageWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.LoggerFactory;

/**
 * Stores a topic's starting offsets for all its partitions in one commit. If each were stored only with the partition's
 * first rows, a restart from "latest" would skip the messages that a quiet partition had received meanwhile.
 *
 * @param skipsLost whether to go on if Kafka has deleted messages that the table lacks
 */
record TopicStart(StartPosition position, boolean skipsLost) {
    /**
     * Followed by a topic, the application id that records that its start is stored, even if all offsets are 0. Tables
     * contain it, so it must not change.
     */
    private static final String STARTED = "silt.kafka.start:";

    /** Does nothing if the table has an offset of the topic. */
    void store(Consumer<?, ?> consumer, Topics topics, String topic, String id, MessageWriter writer) {
        if (position.isEarliest()
                || writer.offset(STARTED + topic) > 0
                || !TopicIds.lastStored(topic, writer).isEmpty()) {
            return;
        }
        List<TopicPartition> partitions = Clients.partitions(consumer, topic);
        Map<TopicPartition, Long> earliest = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> offsets =
                position.offsetsFor(new StartPosition.Request(consumer, partitions, topics, writer));
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        List<OffsetRange> ranges = new ArrayList<>(List.of(new OffsetRange(STARTED + topic, 0, 1)));
        offsets.forEach((partition, offset) -> {
            if (partition.topic().equals(topic)) {
                Feed feed = Feed.ofPartition(topic, id, partition.partition());
                Long end = ends.get(partition);
                if (end == null || offset > end) {
                    throw new InvalidCallException(feed.placePrefix() + offset + ": reading cannot start here, since "
                            + (end == null ? "there is no such partition." : "the partition ends at " + end + "."));
                }
                long first = Math.max(offset, Objects.requireNonNull(earliest.get(partition)));
                if (first > offset) {
                    reportLoss(feed, offset, first);
                }
                if (first > 0) {
                    ranges.add(new OffsetRange(feed.source(), 0, first));
                }
            }
        });
        // If they are refused, another consumer has stored a start.
        writer.move(ranges);
    }

    /** Throws unless lost messages are to be skipped. */
    void reportLoss(Feed feed, long wanted, long earliest) {
        String loss = feed.placePrefix() + wanted + ": Kafka has deleted the messages before offset " + earliest
                + ", which the table lacks.";
        if (!skipsLost) {
            throw new BadInputException(loss + " To go on without them, use skipLostMessages().");
        }
        LoggerFactory.getLogger(KafkaIngest.class).warn("{} Going on without them.", loss);
    }
}
