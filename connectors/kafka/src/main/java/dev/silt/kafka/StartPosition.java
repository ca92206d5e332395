package dev.silt.kafka;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.messages.MessageWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Where to start reading a topic for which the table has no offset. The starting offsets are stored in the table, so
 * the position has no effect on later runs. A partition that is added afterwards, and a topic that appears during the
 * run, is read from its beginning.
 */
public final class StartPosition {
    private static final StartPosition EARLIEST = new StartPosition(request -> Map.of());

    private final Lookup lookup;

    /**
     * What a position may depend on.
     *
     * @param partitions those of one topic
     * @param topics all that the run reads
     */
    record Request(Consumer<?, ?> consumer, List<TopicPartition> partitions, Topics topics, MessageWriter writer) {}

    /** The first offsets to read, perhaps with other topics'. A partition without one starts at its beginning. */
    @FunctionalInterface
    private interface Lookup {
        /** The first offsets to read. They may include other topics', and a partition without one is read from its beginning. */
        Map<TopicPartition, Long> offsets(Request request);
    }

    private StartPosition(Lookup lookup) {
        this.lookup = lookup;
    }

    /** The oldest message that Kafka has. This is the default. */
    public static StartPosition earliest() {
        return EARLIEST;
    }

    /** The first message that comes after the run has started. */
    public static StartPosition latest() {
        return new StartPosition(request -> request.consumer().endOffsets(request.partitions()));
    }

    /** In each partition, the first message whose timestamp is not before this time, or else the partition's end. */
    public static StartPosition at(Instant time) {
        long millis = time.isBefore(Instant.EPOCH) ? 0 : time.plusNanos(999_999).toEpochMilli();
        return new StartPosition(request -> {
            // Get the end offsets first. Otherwise a message that arrives between the two requests would be skipped.
            Map<TopicPartition, Long> offsets = new HashMap<>(request.consumer().endOffsets(request.partitions()));
            Map<TopicPartition, Long> times = new HashMap<>();
            request.partitions().forEach(partition -> times.put(partition, millis));
            request.consumer().offsetsForTimes(times).forEach((partition, found) -> {
                if (found != null) {
                    offsets.put(partition, found.offset());
                }
            });
            return offsets;
        });
    }

    /**
     * The given offset in each of these partitions, and the beginning of any other. The run rejects an offset past its
     * partition's end, and an offset of a topic that it does not read.
     *
     * @throws InvalidCallException if an offset is negative
     */
    public static StartPosition offsets(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, Long> given = Map.copyOf(offsets);
        given.forEach((partition, offset) -> {
            if (offset < 0) {
                throw new InvalidCallException("The start of " + partition + " cannot be the offset " + offset + ".");
            }
        });
        return new StartPosition(request -> {
            for (TopicPartition partition : given.keySet()) {
                if (!request.topics().includes(partition.topic())) {
                    throw new InvalidCallException("The offsets to start from name the topic \"" + partition.topic()
                            + "\", but the run reads " + request.topics() + ".");
                }
            }
            return given;
        });
    }

    /**
     * The offsets at which a Spark Structured Streaming query stopped. Stop the query first. If it ended during a
     * batch, the query's {@code txn} action in the table shows whether that batch was stored. If the table has no such
     * action, the run throws {@link dev.silt.columnar.BadInputException}.
     *
     * @param folder the query's {@code checkpointLocation}, which is read with the table's storage options
     */
    public static StartPosition sparkCheckpoint(String folder) {
        return new StartPosition(request -> new SparkCheckpoint(folder, request.writer()).offsets(request.topics()));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isEarliest() {
        return this == EARLIEST;
    }

    Map<TopicPartition, Long> offsetsFor(Request request) {
        return lookup.offsets(request);
    }
}
