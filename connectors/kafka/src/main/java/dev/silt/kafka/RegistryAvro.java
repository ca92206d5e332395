package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decodes Avro in Confluent's wire format: a zero byte, a four-byte schema id, and the body. It caches the schemas that
 * it fetches from the registry, and is not thread-safe.
 */
@Internal
public final class RegistryAvro {
    private static final int HEADER_BYTES = 5;
    private static final int MOST_SCHEMAS = 1000;

    /**
     * How long a failed schema lookup is cached. Isolating a bad message decodes it many times, which should not each
     * cost a request.
     */
    private static final long MISS_NANOS = 5_000_000_000L;

    private final SchemaRegistry registry;
    private final Map<Integer, GenericDatumReader<Object>> readers = new HashMap<>();
    private final Map<Integer, Miss> misses = new HashMap<>();
    private @Nullable BinaryDecoder decoder;

    private record Miss(String problem, long nanos) {}

    public RegistryAvro(SchemaRegistry registry) {
        this.registry = registry;
    }

    static boolean isFramed(byte[] message) {
        return message.length >= HEADER_BYTES && message[0] == 0;
    }

    /**
     * Decodes a message into a new {@code GenericRecord} with the writer's schema, or a value of another Avro type.
     *
     * @throws BadInputException if the message is malformed, or its schema is unknown or not Avro
     * @throws StorageException if the registry fails
     */
    public @Nullable Object read(byte[] message) {
        if (!isFramed(message)) {
            throw new BadInputException(
                    "it does not start with a zero byte and a schema id, as a registry's Avro does");
        }
        int id = ByteBuffer.wrap(message).getInt(1);
        GenericDatumReader<Object> reader = reader(id);
        BinaryDecoder body =
                DecoderFactory.get().binaryDecoder(message, HEADER_BYTES, message.length - HEADER_BYTES, decoder);
        decoder = body;
        try {
            Object value = reader.read(null, body);
            if (body.isEnd()) {
                return value;
            }
        } catch (IOException | RuntimeException | StackOverflowError e) {
            // Avro throws many kinds of exception for damaged data, and does not limit the depth of a recursive record.
            throw new BadInputException("it is not Avro of the schema with the id " + id + " (" + e + ")", e);
        }
        throw new BadInputException("it has more bytes than the schema with the id " + id + " describes");
    }

    private GenericDatumReader<Object> reader(int id) {
        GenericDatumReader<Object> reader = readers.get(id);
        if (reader != null) {
            return reader;
        }
        Miss miss = misses.get(id);
        if (miss != null && System.nanoTime() - miss.nanos() < MISS_NANOS) {
            throw new BadInputException(miss.problem());
        }
        if (readers.size() + misses.size() >= MOST_SCHEMAS) {
            readers.clear();
            misses.clear();
        }
        try {
            Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
            reader = new GenericDatumReader<>(parse(id, registry.schema(id), parser, new HashSet<>()));
        } catch (BadInputException e) {
            misses.put(id, new Miss(String.valueOf(e.getMessage()), System.nanoTime()));
            throw e;
        }
        readers.put(id, reader);
        return reader;
    }

    /** Parses the schema in a registry's reply, after the schemas that it refers to. */
    private Schema parse(int id, Map<?, ?> answer, Schema.Parser parser, Set<String> parsed) {
        if (answer.get("schemaType") instanceof String type && !type.equals("AVRO")) {
            throw new BadInputException("the schema with the id " + id + " is " + type + ", not Avro");
        }
        for (Object each : answer.get("references") instanceof List<?> references ? references : List.of()) {
            if (each instanceof Map<?, ?> reference
                    && reference.get("subject") instanceof String subject
                    && reference.get("version") instanceof Number version
                    && parsed.add(subject)) {
                parse(id, registry.version(subject, version.longValue()), parser, parsed);
            }
        }
        try {
            return parser.parse((String) Objects.requireNonNull(answer.get("schema")));
        } catch (AvroRuntimeException e) {
            throw new BadInputException(
                    "the schema with the id " + id + " is not valid Avro (" + e.getMessage() + ")", e);
        }
    }
}
