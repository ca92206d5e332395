package dev.silt.debezium;

import dev.silt.table.messages.Message;

/** How the keys and values of change events are encoded. One thread uses it. */
public interface EventEncoding {
    /** The message's key, or {@link Datum#NULL}. Throws {@link dev.silt.columnar.BadInputException} if it is malformed. */
    Datum key(Message message);

    /** As {@link #key}, for the value. */
    Datum value(Message message);

    /** Whether the message may be a truncation, which has no key. It is asked of every message, so it must be quick. */
    default boolean mayTruncate(Message message) {
        return message.key() == null;
    }
}
