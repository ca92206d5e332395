package dev.silt.kafka;

import dev.silt.columnar.Internal;
import java.util.regex.Pattern;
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
    private static final String KAFKA = "silt.kafka:";

    /** The source's name is stored in tables, so its form must never change. The id tells a topic from its namesakes. */
    static Feed ofPartition(String topic, String topicId, int partition) {
        return new Feed(
                KAFKA + topic + ":" + topicId + ":" + partition,
                topic + " partition " + partition + " offset ",
                topic,
                partition);
    }

    /** Matches the sources of a topic's partitions under any id, with the groups {@code id} and {@code partition}. */
    static Pattern sourcesOf(String topic) {
        return Pattern.compile(Pattern.quote(KAFKA + topic) + ":(?<id>[^:]+):(?<partition>\\d{1,9})");
    }
}
