package dev.silt.table.log;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Typed access to a JSON object or a Parquet struct. A missing or mistyped field is an IllegalArgumentException. */
record Fields(Map<?, ?> values) {
    static Fields of(@Nullable Object object) {
        if (object instanceof Map<?, ?> map) {
            return new Fields(map);
        }
        throw new IllegalArgumentException("an object is missing");
    }

    boolean has(String name) {
        return values.get(name) != null;
    }

    Fields object(String name) {
        return new Fields(required(name, Map.class));
    }

    String text(String name) {
        return required(name, String.class);
    }

    @Nullable
    String optionalText(String name) {
        return has(name) ? text(name) : null;
    }

    long number(String name) {
        Number number = required(name, Number.class);
        // Json gives a BigDecimal for a number that is no long. Narrowing a huge one would wrap, or take minutes.
        if (number instanceof BigDecimal decimal) {
            double size = Math.abs(decimal.doubleValue());
            requireInRange(size < 0x1p63, name);
            return size < 0.5 ? 0 : decimal.longValue();
        }
        return number.longValue();
    }

    int integer(String name) {
        long number = number(name);
        requireInRange(number == (int) number, name);
        return (int) number;
    }

    private static void requireInRange(boolean inRange, String name) {
        if (!inRange) {
            throw new IllegalArgumentException("the field \"" + name + "\" is out of range");
        }
    }

    @Nullable
    Long optionalNumber(String name) {
        return has(name) ? number(name) : null;
    }

    boolean flag(String name, boolean absent) {
        return has(name) ? required(name, Boolean.class) : absent;
    }

    List<?> list(String name) {
        return has(name) ? required(name, List.class) : List.of();
    }

    List<String> texts(String name) {
        return list(name).stream().map(String::valueOf).toList();
    }

    Map<String, @Nullable String> textMap(String name) {
        return has(name) ? object(name).asTextMap() : new LinkedHashMap<>();
    }

    Map<String, @Nullable String> asTextMap() {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        values.forEach((key, value) -> texts.put(((String) key).intern(), Objects.toString(value, null)));
        return texts;
    }

    private <T> T required(String name, Class<T> type) {
        Object value = values.get(name);
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException(
                    "the field \"" + name + "\" " + (value == null ? "is missing" : "has the wrong type"));
        }
        return type.cast(value);
    }
}
