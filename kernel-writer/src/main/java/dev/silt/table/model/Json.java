package dev.silt.table.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.silt.columnar.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * JSON as maps, lists, strings, booleans, longs and exact decimals. It needs only Jackson's streaming core, which a new
 * process loads several times faster than an ObjectMapper.
 */
@Internal
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private Json() {}

    /** Parses any number of values that follow one another, as in a commit. */
    public static void readEach(byte[] json, Consumer<@Nullable Object> consumer) throws IOException {
        readEach(FACTORY.createParser(json), consumer);
    }

    /** As for bytes, from a stream, which it closes. */
    public static void readEach(InputStream json, Consumer<@Nullable Object> consumer) throws IOException {
        try (json) {
            readEach(FACTORY.createParser(json), consumer);
        }
    }

    private static void readEach(JsonParser parser, Consumer<@Nullable Object> consumer) throws IOException {
        try (parser) {
            while (parser.nextToken() != null) {
                consumer.accept(value(parser));
            }
        }
    }

    /**
     * Returns consecutive JSON values as a list that parses each on access and caches only the last. Not thread-safe.
     */
    public static List<@Nullable Object> readLazily(byte[] json) throws IOException {
        IntStream.Builder found = IntStream.builder();
        try (JsonParser parser = FACTORY.createParser(json)) {
            while (parser.nextToken() != null) {
                found.add((int) parser.currentTokenLocation().getByteOffset());
                parser.skipChildren();
            }
        }
        int[] starts = found.build().toArray();
        return new AbstractList<@Nullable Object>() {
            private int lastIndex = -1;
            private @Nullable Object last;

            @Override
            public @Nullable Object get(int index) {
                if (index != lastIndex) {
                    try (JsonParser parser = FACTORY.createParser(json, starts[index], json.length - starts[index])) {
                        parser.nextToken();
                        last = value(parser);
                        lastIndex = index;
                    } catch (IOException e) {
                        throw new IllegalArgumentException("line " + (index + 1) + " is not valid JSON", e);
                    }
                }
                return last;
            }

            @Override
            public int size() {
                return starts.length;
            }
        };
    }

    /** Parses the first value, or returns null if there is none. */
    public static @Nullable Object read(byte[] json) throws IOException {
        try (JsonParser parser = FACTORY.createParser(json)) {
            return parser.nextToken() == null ? null : value(parser);
        }
    }

    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(text)) {
            write(generator, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** An object of alternating names and values, without those whose value is null. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                object.put((String) namesAndValues[i], namesAndValues[i + 1]);
            }
        }
        return object;
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    object.put(name, value(parser));
                }
                return object;
            }
            case START_ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(value(parser));
                }
                return list;
            }
            default -> {
                return scalar(parser);
            }
        }
    }

    private static @Nullable Object scalar(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getDecimalValue()
                        : Long.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> throw new JsonParseException(parser, "a value is missing");
        };
    }

    private static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> object) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                generator.writeFieldName((String) entry.getKey());
                write(generator, entry.getValue());
            }
            generator.writeEndObject();
        } else if (value instanceof Collection<?> list) {
            generator.writeStartArray();
            for (Object element : list) {
                write(generator, element);
            }
            generator.writeEndArray();
        } else {
            generator.writeObject(value);
        }
    }
}
