package dev.silt.debezium;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Names;
import dev.silt.debezium.SourcePosition.Kind;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.Internals;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import dev.silt.table.messages.MessageTable;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns Debezium's change events, in any encoding, into the upserts and deletes that keep a table equal to its source
 * table. Each row gets its event's {@link SourcePosition} as the upsert's sequence.
 */
public final class DebeziumFormat implements MessageFormat {
    private static final String NEW_KEY_HEADER = "__debezium.newkey";
    private static final StructField POSITION = new StructField(SourcePosition.COLUMN, StringType.STRING, true);

    private final EventEncoding encoding;
    private final StructRows structs =
            new StructRows(List.of(POSITION, new StructField(DELETED, BooleanType.BOOLEAN, true)));
    private List<String> keys = List.of();
    private boolean usesMessageKeys;

    public DebeziumFormat(EventEncoding encoding) {
        this.encoding = encoding;
    }

    @Override
    public NewFields newFields() {
        return NewFields.ADD;
    }

    @Override
    public boolean usesTombstones() {
        return false;
    }

    @Override
    public boolean configure(AppenderBuilder options, Feed feed, List<Message> messages, Destination to) {
        if (!Internals.spec(options).sequence().isEmpty()
                || Internals.spec(options).deleteWhen() != null) {
            throw new InvalidCallException("Debezium's events tell their own order and which of them delete. Leave out"
                    + " sequenceBy(...) and deleteWhen(...).");
        }
        if (to.keys().isEmpty()) {
            keys = keysOf(messages);
            if (keys.isEmpty()) {
                return false;
            }
            usesMessageKeys = true;
            options.upsertOn(keys.stream().map(SqlText::name).toArray(String[]::new));
        } else {
            keys = to.keys();
        }
        if (to.table().exists()) {
            MessageTable.addColumns(to.table(), new StructType(List.of(POSITION)));
        }
        Internals.revise(options.sequenceBy(SourcePosition.COLUMN), new DebeziumUpsert(to.table()));
        return true;
    }

    @Override
    public MessageRows decode(Feed feed, List<Message> messages, Destination to) {
        structs.prepare(to.table());
        List<Object> rows = new ArrayList<>(messages.size());
        IntStream.Builder messageOfRow = IntStream.builder();
        for (int i = 0; i < messages.size(); i++) {
            try {
                for (Object row : rows(messages.get(i))) {
                    rows.add(row);
                    messageOfRow.add(i);
                }
            } catch (BadValueException e) {
                throw e.at(row -> "message");
            }
        }
        return MessageRows.of(rows, messageOfRow.build().toArray());
    }

    @Override
    public boolean isCommand(Feed feed, Message message) {
        return encoding.mayTruncate(message) && operation(message).equals("t");
    }

    @Override
    public void run(Feed feed, Message command, Destination to, @Nullable OffsetRange range) {
        String position;
        try {
            position = SourcePosition.of(encoding.value(command).field("source"), Kind.UPDATE, command.offset());
        } catch (BadValueException e) {
            throw e.at(row -> "message");
        }
        MessageTable.addColumns(to.table(), new StructType(List.of(POSITION)));
        new DebeziumUpsert(to.table()).truncate(position, range);
    }

    /** The fields of the key of the first message that changes a row, or none if no message does. */
    private List<String> keysOf(List<Message> messages) {
        for (Message message : messages) {
            if (List.of("r", "c", "u", "d").contains(operation(message))) {
                List<String> names = encoding.key(message).names();
                if (names.isEmpty()) {
                    throw new InvalidCallException("The change events have no key with named fields, as when they come"
                            + " from standard input or the source has no primary key. Name the key's columns with"
                            + " upsertOn(...).");
                }
                return names;
            }
        }
        return List.of();
    }

    /** Returns the event's {@code op} field, or an empty string for a bad message, which {@link #decode} reports. */
    private String operation(Message message) {
        try {
            return encoding.value(message).text("op");
        } catch (BadInputException | BadValueException e) {
            return "";
        }
    }

    private List<Object> rows(Message message) {
        Datum event = encoding.value(message);
        if (event.isNull()) {
            // A JSON null is a Kafka tombstone as a console consumer prints it. The delete event before it has done the
            // work.
            return List.of();
        }
        String operation = event.text("op");
        if (operation.isEmpty() || event.field("source").isNull()) {
            throw new BadValueException(
                    0,
                    "it is not a change event of Debezium, which has \"op\" and \"source\". Read only the topics of"
                            + " tables, and leave out transforms that flatten events, such as ExtractNewRecordState");
        }
        return switch (operation) {
            case "r" -> List.of(upsert(message, event, Kind.SNAPSHOT));
            case "c" -> List.of(upsert(message, event, Kind.INSERT));
            case "u" -> update(message, event);
            case "d" -> delete(message, event);
            // A logical decoding message that an application wrote into the database's log. It changes no row.
            case "m" -> List.of();
            default -> throw new BadValueException(0, "its \"op\" is " + BadValueException.show(operation));
        };
    }

    private Object upsert(Message message, Datum event, Kind kind) {
        String position = position(message, event, kind);
        Datum after = row(event, "after");
        for (String name : structs.masked().isEmpty() ? List.<String>of() : after.names()) {
            if (Placeholders.is(after.field(name).value()) && Names.find(name, structs.masked()) != Names.NONE) {
                throw new BadValueException(
                                0,
                                "its value is unavailable, which could not be told once it is masked. Give the source table REPLICA IDENTITY FULL")
                        .inField(name);
            }
        }
        return structs.row(after, position, false);
    }

    /**
     * Returns the rows for an update. If the table's key is not the source's primary key, an update can change it, and
     * then also deletes the old key. Debezium itself sends a change of the primary key as a delete and an insert.
     */
    private List<Object> update(Message message, Datum event) {
        Object row = upsert(message, event, Kind.UPDATE);
        Datum before = event.field("before");
        if (usesMessageKeys) {
            return List.of(row);
        } else if (before.isNull()) {
            requireKeysInMessageKey(message);
            return List.of(row);
        }
        Datum after = event.field("after");
        for (String key : StructRows.keyFieldNames(keys, after)) {
            Object old = before.field(key).value();
            if (old != null && !Objects.deepEquals(old, after.field(key).value())) {
                return List.of(structs.keyRow(before, keys, before, position(message, event, Kind.DELETE), true), row);
            }
        }
        return List.of(row);
    }

    private void requireKeysInMessageKey(Message message) {
        List<String> given = encoding.key(message).names();
        if (!given.isEmpty() && keys.stream().anyMatch(key -> Names.find(key, given) == Names.NONE)) {
            throw new BadValueException(
                    0,
                    "the update has no \"before\", so only " + given + " can identify its row, and not " + keys
                            + ". Upsert on those, or give the source table REPLICA IDENTITY FULL");
        }
    }

    /**
     * Returns the rows for a delete. It uses only the key columns of {@code before}, since by default PostgreSQL sends
     * dummy values in the others. If the delete is half of a key change, a {@link Kind#MOVE} row for the new key
     * follows.
     */
    private List<Object> delete(Message message, Datum event) {
        Datum before = event.field("before");
        Datum key = before.isNull() ? encoding.key(message) : row(event, "before");
        Object delete = structs.keyRow(before, keys, key, position(message, event, Kind.DELETE), true);
        Datum newKey = event.field("source").text("connector").equals("postgresql") ? newKey(message) : Datum.NULL;
        if (!newKey.isNull()) {
            try {
                return List.of(delete, structs.keyRow(before, keys, newKey, position(message, event, Kind.MOVE), true));
            } catch (BadValueException otherKey) {
                // The header's key does not fit the table's: it has other columns, or another encoding of the values.
                // Treat the event as a plain delete.
            }
        }
        return List.of(delete);
    }

    /**
     * Returns the new key from the header that Debezium adds to the delete of a key change. It is null if there is no
     * such header, or the header converter did not write JSON.
     */
    private static Datum newKey(Message message) {
        for (Message.Header header : message.headers()) {
            byte[] json = header.value();
            if (header.key().equals(NEW_KEY_HEADER) && json != null) {
                try {
                    return JsonEvents.parse(json);
                } catch (BadInputException notJson) {
                    return Datum.NULL;
                }
            }
        }
        return Datum.NULL;
    }

    private static String position(Message message, Datum event, Kind kind) {
        return SourcePosition.of(event.field("source"), kind, message.offset());
    }

    private static Datum row(Datum event, String name) {
        Datum row = event.field(name);
        if (row.isNull() || !row.isStruct()) {
            throw new BadValueException(0, "its \"" + name + "\" is not a row");
        }
        return row;
    }
}
