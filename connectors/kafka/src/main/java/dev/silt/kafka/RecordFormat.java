package dev.silt.kafka;

import dev.silt.debezium.AvroEvents;
import dev.silt.debezium.DebeziumFormat;
import dev.silt.debezium.JsonEvents;
import dev.silt.table.messages.MessageFormat;
import java.util.Collection;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;

/** How a topic's records become rows. */
public final class RecordFormat {
    private final Supplier<MessageFormat> formats;

    private RecordFormat(Supplier<MessageFormat> formats) {
        this.formats = formats;
    }

    /** Each value is one JSON object in UTF-8, and one row. This is the default. */
    public static RecordFormat json() {
        return new RecordFormat(JsonFormat::new);
    }

    /** Each value is one Avro record as Confluent's serializer writes it, with the id of a schema in this registry. */
    public static RecordFormat avro(SchemaRegistry registry) {
        return new RecordFormat(() -> new AvroMessages(new RegistryAvro(registry)));
    }

    /**
     * Converts each record with the caller's deserializers and function. The function returns any number of rows: Java
     * records, beans, maps, Avro records, Protobuf messages or Jackson trees. It may be called several times for one
     * record, so it must have no side effects, and it must not reuse a row. It is not called for a tombstone.
     *
     * <p>An exception from the function or a deserializer makes the record a bad message. The run ends instead if the
     * exception or one of its causes indicates an outage: a {@code StorageException}, a network failure, or one of
     * Kafka's retriable, authentication or authorization exceptions.
     *
     * <p>The caller configures and closes the deserializers.
     */
    public static <K, V> RecordFormat of(
            Deserializer<K> keys,
            Deserializer<V> values,
            Function<? super ConsumerRecord<K, V>, ? extends Collection<?>> rows) {
        return new RecordFormat(() -> new FunctionFormat<>(keys, values, rows));
    }

    /**
     * Debezium's change events in JSON, with or without their schemas, which keep the table a mirror of their source. The
     * appender needs no keys, since the records have them, and must have no sequence or delete condition.
     */
    public static RecordFormat debezium() {
        return new RecordFormat(() -> new DebeziumFormat(new JsonEvents()));
    }

    /** As {@link #debezium()}, for events in Avro whose schemas are in a registry. */
    public static RecordFormat debezium(SchemaRegistry registry) {
        return new RecordFormat(() -> new DebeziumFormat(new AvroEvents(new RegistryAvro(registry)::read)));
    }

    MessageFormat open() {
        return formats.get();
    }
}
