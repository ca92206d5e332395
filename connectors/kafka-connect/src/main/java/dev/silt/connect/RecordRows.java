package dev.silt.connect;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.debezium.Datum;
import dev.silt.debezium.StructRows;
import dev.silt.kafka.JsonFormat;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;

/** Makes a row of each record. The records of one call are all structs or all JSON, apart from tombstones. */
final class RecordRows implements MessageFormat {
    private final RecordEncoding encoding = new RecordEncoding();
    private final StructRows structs = new StructRows(List.of());
    private final MessageFormat json = new JsonFormat();

    /** Whether a record's value is read as JSON. A tombstone has none. */
    static boolean isJson(Message message) {
        return message.value() != null && !(RecordEncoding.record(message).value() instanceof Struct);
    }

    @Override
    public MessageRows decode(Feed feed, List<Message> messages, Destination to) {
        boolean hasStructs = messages.stream()
                .map(RecordEncoding::record)
                .anyMatch(record -> (record.value() == null ? record.key() : record.value()) instanceof Struct);
        if (!hasStructs || messages.stream().anyMatch(RecordRows::isJson)) {
            return json.decode(feed, messages, to);
        }
        structs.prepare(to.table());
        try {
            return MessageRows.of(
                    messages.stream()
                            .map(message -> message.value() == null
                                    ? tombstone(message, to.keyFields())
                                    : structs.row(encoding.value(message)))
                            .toList(),
                    null);
        } catch (BadValueException e) {
            throw e.at(row -> "record");
        }
    }

    private Object tombstone(Message message, List<String> keys) {
        Object key = RecordEncoding.record(message).key();
        if (keys.isEmpty()) {
            return Map.of();
        }
        Datum fields = keys.size() == 1 && !(key instanceof Struct || key instanceof Map)
                ? new Datum(null, Collections.singletonMap(keys.get(0), key))
                : encoding.key(message);
        return structs.keyRow(fields, keys, fields);
    }
}
