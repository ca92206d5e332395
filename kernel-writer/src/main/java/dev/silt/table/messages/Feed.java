package dev.silt.table.messages;

import org.jspecify.annotations.Nullable;

/**
 * A sequence of messages: a partition of a topic, or the lines of a stream.
 *
 * @param source the name under which tables know its offsets and dead letters
 * @param placePrefix what precedes an offset in an error, such as {@code events partition 3 offset }
 */
public record Feed(
        String source,
        String placePrefix,
        @Nullable String topic,
        @Nullable Integer partition) {
    /** How the source of every Kafka partition begins. */
    public static final String KAFKA = "silt.kafka:";

    /** How the source of every stream of lines begins. */
    public static final String LINES = "silt.lines:";

    /**
     * The source's name is stored in tables, so its form must never change. The topic id tells a topic from an earlier
     * one of the same name.
     */
    public static Feed ofPartition(String topic, String topicId, int partition) {
        return new Feed(
                KAFKA + topic + ":" + topicId + ":" + partition,
                topic + " partition " + partition + " offset ",
                topic,
                partition);
    }
}
