package dev.silt.columnar.eval;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.variant.VariantJson;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spark's {@code from_json}: parses JSON into the Java values of one type. Unless the mode is FAILFAST, a field whose
 * value does not fit its type is null, as is an array or a map that holds such a value, and malformed JSON gives a
 * struct of nulls.
 */
final class FromJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.VALUE_BYTES)
                    .build())
            .build();
    private static final Map<String, Double> NOT_FINITE = Map.of(
            "NaN", Double.NaN,
            "Infinity", Double.POSITIVE_INFINITY,
            "+Infinity", Double.POSITIVE_INFINITY,
            "+INF", Double.POSITIVE_INFINITY,
            "-Infinity", Double.NEGATIVE_INFINITY,
            "-INF", Double.NEGATIVE_INFINITY);

    private static final Pattern ZONELESS = Pattern.compile("\\s*[-+\\d]+([ T][\\d:.]*)?\\s*");

    /** Stands for a value that does not fit its type. */
    private static final Object TYPE_MISMATCH = new Object();

    private final DataType rootType;
    private final Map<Kind, DateTimeFormatter> formatters;
    private final boolean failsFast;

    FromJson(DataType type, JsonOptions options) {
        rootType = type;
        formatters = options.formatters(Map.of(), true);
        failsFast = options.isChanged("mode", "PERMISSIVE", "FAILFAST");
    }

    /**
     * Parses one text. In FAILFAST mode, throws {@link IllegalArgumentException} if it is malformed or does not fit.
     */
    @Nullable
    Object read(String text) {
        Object value;
        try (JsonParser parser = FACTORY.createParser(text)) {
            value = parser.nextToken() == null ? null : root(parser);
        } catch (IOException | BadInputException e) {
            if (failsFast) {
                throw new IllegalArgumentException("the JSON is broken", e);
            }
            value = TYPE_MISMATCH;
        }
        return value != TYPE_MISMATCH ? value : rootType instanceof StructType ? Map.of() : null;
    }

    private @Nullable Object root(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()
                && rootType instanceof ArrayType array
                && array.getElementType() instanceof StructType element) {
            return List.of(struct(element, parser));
        }
        Object value = value(rootType, parser);
        return value != null ? value : typeMismatch(rootType, parser);
    }

    /** Reads the value that the parser is at, to its last token. */
    private @Nullable Object value(DataType type, JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (type instanceof VariantType) {
            return VariantBytes.wrap(VariantJson.read(parser, VariantJson.Rules.SPARK));
        } else if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (type instanceof StringType) {
            return token == JsonToken.VALUE_STRING ? replaceLoneSurrogates(parser.getText()) : copy(parser);
        } else if (token == JsonToken.START_OBJECT && type instanceof StructType struct) {
            return struct(struct, parser);
        } else if (token == JsonToken.START_OBJECT && type instanceof MapType map) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                entries.put(replaceLoneSurrogates(key), value(map.getValueType(), parser));
            }
            return entries.containsValue(TYPE_MISMATCH) ? TYPE_MISMATCH : entries;
        } else if (token == JsonToken.START_ARRAY && type instanceof ArrayType array) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(array.getElementType(), parser));
            }
            return elements.contains(TYPE_MISMATCH) ? TYPE_MISMATCH : elements;
        }
        Object scalar = token.isStructStart() ? null : scalar(type, parser);
        return scalar != null ? scalar : typeMismatch(type, parser);
    }

    private Object typeMismatch(DataType type, JsonParser parser) throws IOException {
        if (failsFast) {
            throw new IllegalArgumentException(
                    ValueText.shorten(copy(parser)) + " is not " + TypeNames.withArticle(type));
        }
        parser.skipChildren();
        return TYPE_MISMATCH;
    }

    private Object struct(StructType type, JsonParser parser) throws IOException {
        Map<String, @Nullable Object> fields = new HashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            int index = type.indexOf(key);
            if (index < 0) {
                parser.skipChildren();
                continue;
            }
            Object value = value(type.at(index).getDataType(), parser);
            if (value != TYPE_MISMATCH) {
                fields.put(key, value);
            }
        }
        return fields;
    }

    /** Converts a scalar token, or returns null if it does not fit the type. */
    private @Nullable Object scalar(DataType type, JsonParser parser) throws IOException {
        Kind kind = Kind.of(type);
        JsonToken token = parser.currentToken();
        String text = parser.getText();
        boolean isString = token == JsonToken.VALUE_STRING;
        boolean isWhole = token == JsonToken.VALUE_NUMBER_INT;
        try {
            return switch (kind) {
                case BOOLEAN -> token.isBoolean() ? parser.getBooleanValue() : null;
                // Jackson, and so Spark, reads 128 to 255 as an unsigned byte.
                case BYTE -> isWhole ? parser.getByteValue() : null;
                case SHORT, INT, LONG -> isWhole ? ValueText.parse(type, text) : null;
                case FLOAT, DOUBLE -> {
                    Double word = NOT_FINITE.get(text);
                    yield word != null || token.isNumeric()
                            ? ValueText.parse(type, word != null ? "" + word : text)
                            : null;
                }
                case DECIMAL, WIDE_DECIMAL ->
                    ValueText.parseDecimal((DecimalType) type, text.replace(",", ""), RoundingMode.HALF_UP);
                case BINARY -> isString ? parser.getBinaryValue() : null;
                case TIMESTAMP ->
                    isWhole
                            ? Values.instant(Math.multiplyExact(parser.getLongValue(), Days.MICROS_PER_SECOND))
                            : isString ? time(type, text) : null;
                case DATE, TIMESTAMP_NTZ -> isString ? time(type, text) : null;
                default -> null;
            };
        } catch (StreamReadException | ArithmeticException | DateTimeException e) {
            return null;
        }
    }

    private @Nullable Object time(DataType type, String text) {
        DateTimeFormatter formatter = formatters.get(Kind.of(type));
        if (formatter == null
                && type instanceof TimestampNTZType
                && !ZONELESS.matcher(text).matches()) {
            return null;
        }
        Vector value = formatter == null
                ? Vector.of(StringType.STRING, List.of(replaceLoneSurrogates(text)))
                : Vector.of(
                        TimestampType.TIMESTAMP,
                        List.of(DatePatterns.instant(formatter.parse(text), !(type instanceof TimestampNTZType))));
        Object time = Cast.orNull(value, type).get(0);
        // Spark 1.5 wrote a date as its number of days.
        return time == null
                        && type instanceof DateType
                        && ValueText.parse(IntegerType.INTEGER, text) instanceof Integer days
                ? LocalDate.ofEpochDay(days)
                : time;
    }

    /** The value that the parser is at, as compact JSON. */
    static String copy(JsonParser parser) throws IOException {
        ByteSink text = new ByteSink();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            json.copyCurrentStructure(parser);
        }
        return text.toString();
    }

    /** Replaces each unpaired surrogate with a question mark, as Spark does. */
    static String replaceLoneSurrogates(String text) {
        return Values.isWhole(text) ? text : new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }
}
