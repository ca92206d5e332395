package dev.silt.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.services.RegistryStub;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.AppenderFutures;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/** Hands messages to a table as a consumer of one partition would, with no broker. */
final class Feeding {
    static final Feed FEED = Feed.ofPartition("events", "id", 3);

    private Feeding() {}

    static Message value(String json) {
        return keyed(null, json);
    }

    static Message keyed(String key, String value) {
        return new Message(0, key == null ? null : key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }

    /** One run, whose messages are numbered from the table's offset. Returns the reasons for those that were bad. */
    static List<String> run(AppenderBuilder appender, RecordFormat format, MessageOptions options, Message... given) {
        List<String> bad = new ArrayList<>();
        options.onBad((message, error) -> bad.add(error.getMessage()));
        try (MessageWriter writer = new MessageWriter(appender, format.open(), options)) {
            long from = writer.offset(FEED.source());
            List<Message> messages = new ArrayList<>();
            for (Message each : given) {
                messages.add(new Message(
                        from + messages.size(), each.key(), each.value(), each.timestamp(), each.headers(), null));
            }
            var durable = writer.write(FEED, messages, new OffsetRange(FEED.source(), from, from + given.length));
            writer.flush();
            assertThat(AppenderFutures.isStored(durable)).isTrue();
        }
        return bad;
    }

    /** A record with these values, or the one value of a schema that is no record, as a registry's Avro. */
    static byte[] avro(int id, Schema schema, Object... values) {
        Object datum = values[0];
        if (schema.getType() == Schema.Type.RECORD) {
            GenericData.Record record = new GenericData.Record(schema);
            for (int i = 0; i < values.length; i++) {
                record.put(i, values[i]);
            }
            datum = record;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(body, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return RegistryStub.framed(id, body.toByteArray());
    }
}
