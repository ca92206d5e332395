package dev.silt.table.messages;

import dev.silt.columnar.BadInputException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.ingest.OffsetRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An encoding of messages, such as JSON. Each table has an instance of its own, which one thread uses. */
@FunctionalInterface
public interface MessageFormat {
    /** A BOOLEAN column of the rows that is never stored. In an upsert, a row that has true there deletes its key. */
    String DELETED = "__silt_deleted";

    /**
     * Makes rows of messages. Their input is opened with the table's schema, or with null if they are to define it. A
     * tombstone comes only in an upsert, and its rows need only the key: the writer marks them as deleted.
     *
     * <p>If this or the input throws {@link BadInputException}, it is called again with parts of the list until the bad
     * messages are found, and then with all the good ones. So it must give the same rows each time.
     */
    MessageRows decode(Feed feed, List<Message> messages, Destination to);

    /**
     * Lets the format set the appender's keys and sequence columns before it opens. It is called first with no
     * messages, and then with each list of messages until it returns true. It may return false only if it has changed
     * nothing and these messages have no rows.
     */
    default boolean configure(AppenderBuilder options, Feed feed, List<Message> messages, Destination to) {
        return true;
    }

    /** The default treatment of fields that the table lacks. */
    default NewFields newFields() {
        return NewFields.REJECT;
    }

    /** False if tombstones are to be skipped in an upsert too, because each follows a message that says the same. */
    default boolean usesTombstones() {
        return true;
    }

    /** Whether a message has no rows but acts on the whole table, as a truncation does. It must not throw. */
    default boolean isCommand(Feed feed, Message message) {
        return false;
    }

    /** Carries out a command, in a commit that has the range. The table exists, and holds all earlier messages. */
    default void run(Feed feed, Message command, Destination to, @Nullable OffsetRange range) {}
}
