package dev.silt.columnar.variant;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Variants from and to JSON, as Spark converts them. Text that cannot be converted gives a {@link BadInputException}. */
@Internal
public final class VariantJson {
    /** The longest text of a decimal: its digits, a sign, a leading zero and a point. */
    private static final int LONGEST_DECIMAL = Limits.DECIMAL_DIGITS + 3;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Limits.VALUE_BYTES)
                    .maxNameLength(Limits.VALUE_BYTES)
                    .build())
            .build();

    /** How to treat input that a variant cannot represent without loss. */
    public enum Rules {
        /** Refuse it. */
        STRICT,
        /** As Spark's functions do: ignore text after the value, and let a number past a DOUBLE's range be infinite or zero. */
        SPARK
    }

    private VariantJson() {}

    /** Parses JSON text into the bytes of a variant. */
    public static byte[] parse(String json, Rules rules) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new BadInputException("The JSON is empty.");
            }
            byte[] variant = read(parser, rules);
            if (rules == Rules.STRICT && parser.nextToken() != null) {
                throw new BadInputException("The JSON holds more than one value.");
            }
            return variant;
        } catch (JsonProcessingException e) {
            // Drop the end of Jackson's message, which is advice for programmers who configure Jackson.
            String reason =
                    e.getOriginalMessage().split(": (?:maybe|enable|expected a valid)| \\((?:for|start) ", 2)[0];
            throw new BadInputException("The JSON is broken: " + reason + ".", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Reads the JSON value that starts at the parser's current token, and leaves the parser at that value's last token.
     */
    public static byte[] read(JsonParser parser, Rules rules) throws IOException {
        VariantBuilder builder = new VariantBuilder();
        append(parser, rules, builder, 0);
        return VariantBytes.of(builder);
    }

    private static void append(JsonParser parser, Rules rules, VariantBuilder builder, int depth) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                VariantObjectBuilder object = builder.startObject();
                Set<String> keys = new HashSet<>();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    if (!keys.add(key)) {
                        throw new BadInputException("An object has the key " + quoted(key) + " twice.");
                    }
                    object.appendKey(JavaVariants.requireWellFormed(key));
                    parser.nextToken();
                    append(parser, rules, object, VariantBytes.deeper(depth));
                }
                builder.endObject();
            }
            case START_ARRAY -> {
                VariantArrayBuilder array = builder.startArray();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    append(parser, rules, array, VariantBytes.deeper(depth));
                }
                builder.endArray();
            }
            case VALUE_STRING -> builder.appendString(JavaVariants.requireWellFormed(parser.getText()));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> appendNumber(parser.getText(), rules, builder);
            case VALUE_TRUE, VALUE_FALSE -> builder.appendBoolean(parser.getBooleanValue());
            case VALUE_NULL -> builder.appendNull();
            default -> throw new IllegalStateException("No value starts with " + parser.currentToken());
        }
    }

    /** Appends a JSON number: as an integer if it is one, as a decimal if it has no exponent and fits, and else as a double. */
    public static void appendNumber(String text, Rules rules, VariantBuilder builder) {
        BigDecimal exact = text.length() <= LONGEST_DECIMAL && isPlain(text) ? new BigDecimal(text) : null;
        if (exact != null && exact.scale() == 0 && exact.unscaledValue().bitLength() < Long.SIZE) {
            VariantBytes.appendWhole(exact.longValue(), builder);
        } else if (exact != null && Math.max(exact.precision(), exact.scale()) <= Limits.DECIMAL_DIGITS) {
            VariantBytes.appendDecimal(exact, builder);
        } else {
            double value = Double.parseDouble(text.replace("INF", "Infinity"));
            if (rules == Rules.STRICT && (value == 0 || Double.isInfinite(value)) && text.matches("-?[0.]*[1-9].*")) {
                throw new BadInputException("The number " + quoted(text) + " is outside the range of a DOUBLE.");
            }
            builder.appendDouble(value);
        }
    }

    private static boolean isPlain(String number) {
        for (int i = 0; i < number.length(); i++) {
            if (number.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    /** Formats a variant as compact JSON. */
    public static String format(Variant variant) {
        StringBuilder json = new StringBuilder();
        write(variant, json, 0);
        return json.toString();
    }

    private static void write(Variant variant, StringBuilder json, int depth) {
        switch (variant.getType()) {
            case OBJECT -> {
                json.append('{');
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(i);
                    writeString(field.key, json.append(i == 0 ? "" : ","));
                    write(field.value, json.append(':'), VariantBytes.deeper(depth));
                }
                json.append('}');
            }
            case ARRAY -> {
                json.append('[');
                for (int i = 0; i < variant.numArrayElements(); i++) {
                    write(variant.getElementAtIndex(i), json.append(i == 0 ? "" : ","), VariantBytes.deeper(depth));
                }
                json.append(']');
            }
            default -> writeScalar(JavaVariants.decode(variant), json);
        }
    }

    private static void writeScalar(@Nullable Object value, StringBuilder json) {
        if (value instanceof BigDecimal decimal) {
            json.append(decimal.stripTrailingZeros().toPlainString());
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.append(value);
        } else {
            writeString(text(value), json);
        }
    }

    /** The text of a value that JSON holds as a string. */
    public static String text(Object value) {
        if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + text(time.toLocalTime());
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    private static void writeString(String text, StringBuilder json) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        json.append('"');
    }

    private static String quoted(String text) {
        int shown = 100;
        return '"' + (text.length() > shown ? text.substring(0, shown) + "..." : text) + '"';
    }
}
