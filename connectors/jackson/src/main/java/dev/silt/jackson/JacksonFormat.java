package dev.silt.jackson;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Entries;
import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.rows.RowFormats;
import dev.silt.columnar.variant.Variant;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Accepts Jackson's {@code JsonNode} trees as rows and values. A node is converted to its column's type, as a value in
 * a JSON file is.
 */
public final class JacksonFormat implements RowFormat {
    private static final ClassValue<Optional<Trees>> TREES = new ClassValue<>() {
        @Override
        protected Optional<Trees> computeValue(Class<?> type) {
            return switch (type.getName()) {
                case "com.fasterxml.jackson.databind.JsonNode" -> Optional.of(new Jackson2Trees());
                case "tools.jackson.databind.JsonNode" -> Optional.of(new Jackson3Trees());
                default -> type.getSuperclass() == null ? Optional.empty() : get(type.getSuperclass());
            };
        }
    };

    @Override
    public boolean handles(Class<?> type) {
        return TREES.get(type).isPresent();
    }

    @Override
    public @Nullable Object plain(Object node, @Nullable DataType type) {
        Object content = trees(node).content(node);
        if (content == null) {
            // As in a JSON file, a variant holds JSON's null as a value.
            return type instanceof VariantType && !trees(node).isMissing(node) ? Variant.of(null) : null;
        } else if (content instanceof Trees.Pojo pojo) {
            return RowFormats.plain(pojo.value(), type);
        } else if (content instanceof String text) {
            return type == null ? JsonScalars.infer(text) : JsonScalars.parse(text, type);
        } else if (type instanceof StringType) {
            return content instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : node.toString();
        } else if (content instanceof Number number) {
            return JsonScalars.number(number, type);
        }
        return content instanceof Entries object && type instanceof MapType map ? map(object, map) : content;
    }

    @Override
    public DataType declaredType(Class<?> type) {
        return StringType.STRING;
    }

    @Override
    public boolean hasTextForm() {
        return true;
    }

    @Override
    public Object copy(Object node) {
        return trees(node).copy(node);
    }

    private static Trees trees(Object node) {
        return TREES.get(node.getClass()).orElseThrow();
    }

    private static Map<Object, @Nullable Object> map(Entries object, MapType type) {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < object.size(); i++) {
            String key = object.name(i, 0);
            if (map.put(JsonScalars.parse(key, type.getKeyType()), object.value(i)) != null) {
                throw new BadValueException(0, "the map has the key " + BadValueException.show(key) + " twice");
            }
        }
        return map;
    }
}
