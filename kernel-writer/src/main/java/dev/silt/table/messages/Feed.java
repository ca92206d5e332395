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
        @Nullable Integer partition) {}
