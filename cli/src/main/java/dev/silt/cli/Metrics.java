package dev.silt.cli;

import dev.silt.table.model.Records;
import dev.silt.table.model.Result;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The library's results as {@code --json} prints them. */
final class Metrics {
    private Metrics() {}

    /** The components of a record of numbers and flags, by name. */
    static Map<String, @Nullable Object> of(Record result) {
        return Records.toMap(result);
    }

    static Map<String, @Nullable Object> of(Result result) {
        return result.toMap();
    }
}
