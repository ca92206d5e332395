package dev.silt.kafka;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of messages: a partition of a topic, or the lines of a stream.
 *
 * @param source the name under which tables know its offsets and dead letters
 * @param placePrefix what precedes an offset in an error, such as {@code events partition 3 offset }
 */
@Internal
public record Feed(
        String source,
        String placePrefix,
        @Nullable String topic,
        @Nullable Integer partition) {
    /** The source's name is stored in tables, so its form must never change. The id tells a topic from its namesakes. */
    static Feed ofPartition(String topic, String topicId, int partition) {
        return new Feed(
                "silt.kafka:" + topic + ":" + topicId + ":" + partition,
                topic + " partition " + partition + " offset ",
                topic,
                partition);
    }
}
