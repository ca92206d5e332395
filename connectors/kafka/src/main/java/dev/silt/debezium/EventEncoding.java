package dev.silt.debezium;

import dev.silt.table.messages.Message;

/** Decodes the keys and values of change events, such as from JSON or Avro. It is not thread-safe. */
public interface EventEncoding {
    /** The message's key, or {@link Datum#NULL}. Throws {@link dev.silt.columnar.BadInputException} if it is malformed. */
    Datum key(Message message);

    /** As {@link #key}, for the value. */
    Datum value(Message message);

    /**
     * Whether the message may be a truncate event, which has no key. It is called for every message, so it must be
     * cheap.
     */
    default boolean mayTruncate(Message message) {
        return message.key() == null;
    }
}
