package dev.silt.unity;

import dev.silt.columnar.StorageException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object in a server's reply. A field that is missing or of another type counts as empty. */
final class JsonObject {
    private final Map<?, ?> fields;

    JsonObject(@Nullable Object value) {
        fields = value instanceof Map<?, ?> object ? object : Map.of();
    }

    JsonObject object(String name) {
        return new JsonObject(fields.get(name));
    }

    List<JsonObject> objects(String name) {
        return list(name).stream().map(JsonObject::new).toList();
    }

    List<String> texts(String name) {
        return list(name).stream().map(String::valueOf).toList();
    }

    /** The fields whose values are text. */
    Map<String, String> texts() {
        Map<String, String> texts = new TreeMap<>();
        fields.forEach((name, value) -> {
            if (value instanceof String text) {
                texts.put((String) name, text);
            }
        });
        return texts;
    }

    String text(String name) {
        return fields.get(name) instanceof String text ? text : "";
    }

    /** Returns a text field that the API requires, and throws if it is missing. */
    String required(String name) {
        if (text(name).isEmpty()) {
            throw new StorageException(
                    "A reply from Unity Catalog has no " + name + ". Check that the setting uri leads to its server.",
                    null,
                    false);
        }
        return text(name);
    }

    long number(String name, long otherwise) {
        return fields.get(name) instanceof Long number ? number : otherwise;
    }

    private List<?> list(String name) {
        return fields.get(name) instanceof List<?> list ? list : List.of();
    }
}
