package dev.silt.flink.job;

import dev.silt.table.SiltContext;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Takes storage options from Flink's configuration, whose secrets Flink hides, and not from arguments, which it logs. */
final class FlinkSettings {
    private static final String PREFIX = "silt.storage.";

    private FlinkSettings() {}

    static SiltContext context(StreamExecutionEnvironment flink) {
        Map<String, String> options = new HashMap<>();
        flink.getConfiguration().toMap().forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                options.put(key.substring(PREFIX.length()), value);
            }
        });
        return SiltContext.defaults().withStorageOptions(options);
    }
}
