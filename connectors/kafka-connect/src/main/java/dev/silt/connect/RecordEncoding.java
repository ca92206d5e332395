package dev.silt.connect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.debezium.ConnectType;
import dev.silt.debezium.Datum;
import dev.silt.debezium.EventEncoding;
import dev.silt.debezium.JsonEvents;
import dev.silt.table.messages.Message;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys and values that Connect's converters produce. A struct keeps its schema, and anything else is read as
 * JSON.
 */
final class RecordEncoding implements EventEncoding {
    private static final int MOST_SCHEMAS = 1024;
    private static final byte[] IN_THE_RECORD = new byte[0];
    private static final ObjectMapper JSON = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

    private final JsonEvents json = new JsonEvents();
    private final Map<Schema, ConnectType> types = new HashMap<>();

    /** The record as a message. Throws {@link BadRowException} if it has a value that neither a schema nor JSON describes. */
    static Message message(SinkRecord record) {
        List<Message.Header> headers = new ArrayList<>();
        for (Header header : record.headers()) {
            headers.add(new Message.Header(header.key(), text(header.schema(), header.value())));
        }
        Object value = record.value();
        return new Message(
                record.originalKafkaOffset(),
                text(record.keySchema(), record.key()),
                value instanceof Struct ? IN_THE_RECORD : value instanceof Map ? toJson(value) : text(null, value),
                Objects.requireNonNullElse(record.timestamp(), -1L),
                headers,
                record);
    }

    static SinkRecord record(Message message) {
        return (SinkRecord) Objects.requireNonNull(message.original());
    }

    @Override
    public Datum key(Message message) {
        return record(message).key() instanceof Struct key ? datum(key) : json.key(message);
    }

    @Override
    public Datum value(Message message) {
        return record(message).value() instanceof Struct value ? datum(value) : json.value(message);
    }

    private static byte @Nullable [] text(@Nullable Schema schema, @Nullable Object value) {
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        String text = value instanceof String string ? string : Values.convertToString(schema, value);
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] toJson(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new BadRowException("record", null, "it has no schema, and is not JSON: " + e.getOriginalMessage());
        }
    }

    private Datum datum(Struct struct) {
        if (types.size() > MOST_SCHEMAS) {
            types.clear();
        }
        return new Datum(types.computeIfAbsent(struct.schema(), schema -> type(schema, 0)), struct);
    }

    private static ConnectType type(Schema schema, int depth) {
        if (depth > Limits.NESTING_DEPTH) {
            throw new BadRowException("record", null, "its schema contains itself, or is nested too deeply");
        }
        List<ConnectType> parts = switch (schema.type()) {
            case ARRAY -> List.of(type(schema.valueSchema(), depth + 1));
            case MAP -> List.of(type(schema.keySchema(), depth + 1), type(schema.valueSchema(), depth + 1));
            default -> List.of();
        };
        // Struct.get would turn a null into the field's default.
        List<ConnectType.Field> fields = schema.type() != Schema.Type.STRUCT
                ? List.of()
                : schema.fields().stream()
                        .map(field -> new ConnectType.Field(
                                field.name(),
                                type(field.schema(), depth + 1),
                                struct -> ((Struct) struct).getWithoutDefault(field.name())))
                        .toList();
        return new ConnectType(
                ConnectType.Base.valueOf(schema.type().name()), schema.name(), schema.parameters(), parts, fields);
    }
}
