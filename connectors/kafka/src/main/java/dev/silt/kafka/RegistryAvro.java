package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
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

/** Decodes Avro in a registry's framing: a zero byte, the schema's id in four bytes, and the body. One thread uses it. */
@Internal
public final class RegistryAvro {
    private static final int HEADER_BYTES = 5;
    private static final int MOST_SCHEMAS = 1000;

    /** Looking for a bad message decodes it many times, and the registry need not hear of each. */
    private static final long MISS_NANOS = 5_000_000_000L;

    private final SchemaRegistry registry;
    private final Map<Integer, GenericDatumReader<Object>> readers = new HashMap<>();
    private final Map<Integer, Miss> misses = new HashMap<>();
    private @Nullable BinaryDecoder decoder;

    private record Miss(String problem, long nanos) {}

    /** It asks the registry once for each schema. */
    public RegistryAvro(SchemaRegistry registry) {
        this.registry = registry;
    }

    static boolean isFramed(byte[] message) {
        return message.length >= HEADER_BYTES && message[0] == 0;
    }

    /**
     * A new {@code GenericRecord} with the schema that it was written with, or a value of another Avro type.
     *
     * @throws BadInputException if the message is at fault
     * @throws dev.silt.columnar.StorageException if the registry is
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
            // Avro meets damage with exceptions of many classes, and sets no limit on the depth of a recursive record.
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

    /** Parses the schemas that an answer refers to, and then its own. */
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
