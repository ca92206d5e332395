package dev.silt.table.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies the log's maps, which keep their order and may hold null values. */
final class Maps {
    private Maps() {}

    static <V extends @Nullable Object> Map<String, V> copy(Map<String, V> map) {
        if (map.size() == 1) {
            // Most partitioned tables have one partition column, and each of their files has this map.
            Map.Entry<String, V> only = map.entrySet().iterator().next();
            return Collections.singletonMap(only.getKey(), only.getValue());
        }
        return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new LinkedHashMap<>(map));
    }
}
