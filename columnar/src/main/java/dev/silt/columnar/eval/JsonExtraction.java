package dev.silt.columnar.eval;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.silt.columnar.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's {@code get_json_object} for one path. It gives null if the JSON is malformed or has nothing at the path. */
final class JsonExtraction {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.VALUE_BYTES)
                    .build())
            .build();
    private static final Pattern STEP =
            Pattern.compile("\\s*(?:\\[(\\d{1,18}|\\*)]|\\.(?!\\*)\\s*([^.\\[]+)|\\['(?!\\*')([^']+)'])");

    /** The index that stands for {@code [*]}. */
    private static final Long EVERY = -1L;

    /** A String for each key and a Long for each index. It is null for an invalid path, which matches nothing. */
    private final @Nullable List<Object> steps;

    /** Where in the result a match is written. */
    private enum Place {
        /** The match is the whole result, so a string is written without quotes. */
        ALONE,
        /** The match is an element of an array. */
        LISTED,
        /** The match is inside an array, and if it is itself an array its elements are added one by one. */
        FLATTENED
    }

    JsonExtraction(String path) {
        List<Object> parsed = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int at = 1;
        while (at < path.length() && step.region(at, path.length()).lookingAt()) {
            String index = step.group(1);
            parsed.add(
                    index == null
                            ? Objects.requireNonNullElse(step.group(2), step.group(3))
                            : index.equals("*") ? EVERY : Long.valueOf(index));
            at = step.end();
        }
        steps = path.startsWith("$") && path.substring(at).isBlank() ? parsed : null;
    }

    @Nullable
    String from(String json) {
        if (steps == null) {
            return null;
        }
        List<String> written = new ArrayList<>();
        try (JsonParser parser = FACTORY.createParser(json)) {
            return parser.nextToken() != null && match(parser, steps, Place.ALONE, written)
                    ? FromJson.replaceLoneSurrogates(String.join("", written))
                    : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Reads the value that the parser is at, adds what the path selects to {@code out}, and says whether there was any. */
    private static boolean match(JsonParser parser, List<Object> path, Place place, List<String> out)
            throws IOException {
        JsonToken token = parser.currentToken();
        if (path.isEmpty()) {
            if (token == JsonToken.START_ARRAY && place == Place.FLATTENED) {
                return matchEach(parser, path, place, out) > 0;
            }
            out.add(token == JsonToken.VALUE_STRING && place == Place.ALONE ? parser.getText() : FromJson.copy(parser));
            return true;
        }
        List<Object> rest = path.subList(1, path.size());
        if (token == JsonToken.START_OBJECT && path.get(0) instanceof String key) {
            boolean found = false;
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() != JsonToken.VALUE_NULL && !found && name.equals(key)) {
                    found = match(parser, rest, place, out);
                }
                parser.skipChildren();
            }
            return found;
        }
        if (token == JsonToken.START_ARRAY && path.get(0) instanceof Long index) {
            return index.equals(EVERY)
                    ? matchEvery(parser, rest, place, out)
                    : matchOne(parser, index, rest, place, out);
        }
        parser.skipChildren();
        return false;
    }

    private static boolean matchOne(JsonParser parser, long index, List<Object> rest, Place place, List<String> out)
            throws IOException {
        boolean found = false;
        for (long at = 0; parser.nextToken() != JsonToken.END_ARRAY; at++) {
            if (at == index) {
                found = match(parser, rest, startsWithEvery(rest) ? Place.LISTED : place, out);
            }
            parser.skipChildren();
        }
        return found;
    }

    /** The outermost {@code [*]} gives a single match without brackets, and {@code [*][*]} flattens arrays of arrays. */
    private static boolean matchEvery(JsonParser parser, List<Object> rest, Place place, List<String> out)
            throws IOException {
        boolean twice = startsWithEvery(rest);
        List<String> items = new ArrayList<>();
        int matches = matchEach(
                parser,
                twice ? rest.subList(1, rest.size()) : rest,
                twice || place == Place.FLATTENED ? Place.FLATTENED : Place.LISTED,
                items);
        if (twice || place == Place.LISTED || matches > 1) {
            out.add("[" + String.join(",", items) + "]");
        } else if (matches == 1) {
            out.add(String.join(",", items));
        }
        return matches > 0;
    }

    private static int matchEach(JsonParser parser, List<Object> path, Place place, List<String> out)
            throws IOException {
        int matches = 0;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            matches += match(parser, path, place, out) ? 1 : 0;
        }
        return matches;
    }

    private static boolean startsWithEvery(List<Object> path) {
        return !path.isEmpty() && path.get(0).equals(EVERY);
    }
}
