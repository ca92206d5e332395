package dev.silt.kafka;

import dev.silt.columnar.Internal;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import dev.silt.table.model.Json;
import dev.silt.text.JsonMessages;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Decodes each value as a JSON object. A tombstone's key may be a JSON object too, or the value of the only key column
 * as a JSON string or plain text.
 */
@Internal
public final class JsonFormat implements MessageFormat {
    @Override
    public MessageRows decode(Feed feed, List<Message> messages, Destination to) {
        List<String> keyFields = to.keyFields();
        List<byte[]> objects = new ArrayList<>(messages.size());
        for (Message message : messages) {
            byte[] value = message.value();
            objects.add(value != null ? value : keyObject(message, keyFields).getBytes(StandardCharsets.UTF_8));
        }
        return new MessageRows(JsonMessages.of(objects, to::takes), null);
    }

    private static String keyObject(Message tombstone, List<String> keyFields) {
        if (keyFields.isEmpty()) {
            return "{}";
        }
        String key = Tombstones.text(Tombstones.key(tombstone));
        if (key.startsWith("{")) {
            return key;
        }
        return Json.write(Tombstones.row(unquoted(key), keyFields));
    }

    private static String unquoted(String key) {
        try {
            return key.length() > 1
                            && key.startsWith("\"")
                            && key.endsWith("\"")
                            && Json.read(key.getBytes(StandardCharsets.UTF_8)) instanceof String text
                    ? text
                    : key;
        } catch (IOException e) {
            // It is plain text that happens to stand in quotes.
            return key;
        }
    }
}
