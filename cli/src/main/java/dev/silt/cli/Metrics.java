package dev.silt.cli;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The library's results as {@code --json} prints them. */
final class Metrics {
    private Metrics() {}

    /** The components of a record of numbers and flags, by name. */
    static Map<String, @Nullable Object> of(Record result) {
        Map<String, @Nullable Object> metrics = new LinkedHashMap<>();
        for (RecordComponent component : result.getClass().getRecordComponents()) {
            try {
                metrics.put(component.getName(), component.getAccessor().invoke(result));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return metrics;
    }
}
