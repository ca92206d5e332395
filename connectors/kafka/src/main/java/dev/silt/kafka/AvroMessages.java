package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.IndexedRecord;

/**
 * Decodes each value as an Avro record whose schema is in a registry. A tombstone's key may be such Avro or plain text.
 */
record AvroMessages(RegistryAvro avro) implements MessageFormat {
    @Override
    public MessageRows decode(Feed feed, List<Message> messages, Destination to) {
        List<Object> rows = new ArrayList<>(messages.size());
        for (Message message : messages) {
            byte[] value = message.value();
            rows.add(value == null ? keyRow(message, to) : record(value));
        }
        return MessageRows.of(rows, null);
    }

    private Object record(byte[] value) {
        if (avro.read(value) instanceof IndexedRecord record) {
            return record;
        }
        throw new BadInputException("it is Avro, but not a record");
    }

    private Object keyRow(Message tombstone, Destination to) {
        if (to.keyFields().isEmpty()) {
            return Map.of();
        }
        byte[] bytes = Tombstones.key(tombstone);
        Object key = RegistryAvro.isFramed(bytes) ? avro.read(bytes) : Tombstones.text(bytes);
        return key instanceof IndexedRecord ? key : Tombstones.typedRow(key, to);
    }
}
