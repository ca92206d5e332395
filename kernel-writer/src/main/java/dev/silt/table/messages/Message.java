package dev.silt.table.messages;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a {@link Feed}.
 *
 * @param value null for a tombstone
 * @param timestamp milliseconds since 1970, or -1 if it has none
 * @param original the client library's own object, which a line of text and a dead letter do not have
 */
public record Message(
        long offset,
        byte @Nullable [] key,
        byte @Nullable [] value,
        long timestamp,
        List<Header> headers,
        @Nullable Object original) {
    private static final long YEAR_10000 = 253_402_300_800_000L;

    /** One of a message's headers. A key may come several times. */
    public record Header(String key, byte @Nullable [] value) {}

    /** A message with no timestamp or headers. */
    public Message(long offset, byte @Nullable [] key, byte @Nullable [] value) {
        this(offset, key, value, -1, List.of(), null);
    }

    /** The timestamp, or null if there is none that a table can hold. */
    @Nullable
    Instant time() {
        return timestamp < 0 || timestamp >= YEAR_10000 ? null : Instant.ofEpochMilli(timestamp);
    }
}
