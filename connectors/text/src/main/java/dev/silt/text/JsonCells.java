package dev.silt.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the values that Jackson finds into their columns' cells. */
final class JsonCells {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING_DEPTH + 1)
                    .maxStringLength(Limits.VALUE_BYTES)
                    .maxNameLength(Limits.VALUE_BYTES)
                    .maxNumberLength(Limits.VALUE_BYTES)
                    .build())
            .build();

    private JsonCells() {}

    static JsonParser parser(String text) throws IOException {
        return FACTORY.createParser(text);
    }

    /** A parser over bytes, which skips a byte-order mark. */
    static JsonParser parser(byte[] text, int start, int end) throws IOException {
        return FACTORY.createParser(text, start, end - start);
    }

    /** Jackson's error message, without its hints about parser features. */
    static String reason(JsonProcessingException e) {
        if (e instanceof StreamConstraintsException) {
            return "it is nested more than " + Limits.NESTING_DEPTH + " levels deep, which is the limit";
        }
        String message = e.getOriginalMessage()
                .replaceAll(
                        "(?s): (maybe a|expected a valid value) .*| \\((for \\w+ starting at|start marker at|not recognized as one).*|: enable .*| in [A-Z_]{5,}$| \\(code \\d+[^)]*\\)",
                        "");
        return message.substring(0, 1).toLowerCase(Locale.ROOT) + message.substring(1);
    }

    /** Adds the fields of the object that has just begun, and whose own cell has been added. */
    static void addFields(Cells object, JsonParser parser) throws IOException {
        int index = object.size - 1;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            Cells field = findField(object, key);
            if (field == null) {
                parser.nextToken();
                parser.skipChildren();
            } else if (field.size > index) {
                throw new BadValue(field, "the object has this key twice, in some letter case");
            } else {
                add(field.padBefore(index), parser.nextToken(), parser);
            }
        }
    }

    /** Adds a struct, array or map that is written as JSON inside a CSV field or a map's key. */
    static void addEmbedded(Cells cells, String text) {
        if (ValueReader.of(text, Spelling.PLAIN) == ValueKinds.NULL_WORD) {
            cells.addEmpty(Cell.NULL);
            return;
        }
        try (JsonParser parser = parser(text)) {
            JsonToken first = parser.nextToken();
            if (first != null && first.isStructStart()) {
                add(cells, first, parser);
                if (parser.nextToken() == null) {
                    return;
                }
            }
            throw notOfType(cells, Cells.quoted(text));
        } catch (JsonProcessingException e) {
            throw new BadValue(cells, Cells.quoted(text) + " is broken JSON: " + reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The field for a key, or null if the object cannot be a struct and must be kept as JSON text. */
    private static @Nullable Cells findField(Cells object, String key) {
        boolean free = !object.isRoot() && object.declared == null;
        if (free && (key.isBlank() || object.overflowed || object.fields().size() > InferredColumn.NESTED_FIELDS)) {
            object.overflowed = true;
            return null;
        }
        if (key.isBlank()) {
            throw new BadValue(object, "an empty key cannot name a column");
        }
        Cells field = object.field(key);
        if (object.fields().size() > Limits.COLUMNS) {
            throw new BadValue(field, "there are more than " + Limits.COLUMNS + " columns, which is the limit");
        }
        if (!key.equals(field.lastKey)) {
            if (free && field.size == object.size) {
                // Keys that differ only in letter case cannot both be fields.
                object.overflowed = true;
                return null;
            }
            field.lastKey = key;
        }
        return field;
    }

    private static void add(Cells cells, JsonToken token, JsonParser parser) throws IOException {
        if (cells.variants != null) {
            VariantCells.add(cells, parser);
        } else if (token == JsonToken.VALUE_NULL) {
            cells.addEmpty(Cell.NULL);
        } else if (token.isStructStart()) {
            addNested(cells, token == JsonToken.START_OBJECT, parser);
        } else if (cells.nested) {
            addEmbedded(cells, parser.getText());
        } else {
            int tag = token == JsonToken.VALUE_STRING ? Cell.STRING : Cell.BARE;
            cells.addText(tag, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
        }
    }

    private static void addNested(Cells cells, boolean isObject, JsonParser parser) throws IOException {
        DataType declared = cells.declared;
        if (cells.isText) {
            cells.addText(Cell.STRING, copy(parser));
        } else if (isObject && (declared == null || declared instanceof StructType)) {
            cells.addEmpty(Cell.OBJECT);
            addFields(cells, parser);
        } else if (!isObject && (declared == null || declared instanceof ArrayType)) {
            cells.addEmpty(Cell.ARRAY);
            Cells elements = cells.elements();
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                add(elements, token, parser);
            }
            cells.endElements();
        } else if (isObject && declared instanceof MapType) {
            addMap(cells, parser);
        } else {
            throw notOfType(cells, Cells.quoted(copy(parser)));
        }
    }

    private static void addMap(Cells cells, JsonParser parser) throws IOException {
        cells.addEmpty(Cell.ARRAY);
        Cells entries = cells.elements();
        Cells keys = entries.field("key");
        Cells values = entries.field("value");
        Set<String> used = new HashSet<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            if (!used.add(key)) {
                throw new BadValue(cells, "the map has the key " + Cells.quoted(key) + " twice");
            }
            entries.addEmpty(Cell.OBJECT);
            if (keys.nested) {
                addEmbedded(keys, key);
            } else {
                keys.addText(Cell.STRING, key);
            }
            add(values, parser.nextToken(), parser);
        }
        cells.endElements();
    }

    /** The object or array that has just begun, as compact text with its numbers as written. */
    private static String copy(JsonParser parser) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = depth == 0 ? parser.currentToken() : parser.nextToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (depth > 0);
        }
        return text.toString();
    }

    private static BadValue notOfType(Cells cells, String value) {
        return new BadValue(cells, value + " is not " + TypeNames.withArticle(Objects.requireNonNull(cells.declared)));
    }
}
