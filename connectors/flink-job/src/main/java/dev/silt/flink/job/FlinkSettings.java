package dev.silt.flink.job;

import dev.silt.table.SiltContext;
import dev.silt.table.names.CatalogSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Reads storage options and catalogs from Flink's configuration. They are not program arguments, because Flink logs
 * those, whereas it hides secrets in its configuration.
 */
final class FlinkSettings {
    private static final String PREFIX = "silt.storage.";
    private static final String CATALOG_PREFIX = "silt.catalog.";

    private FlinkSettings() {}

    static SiltContext context(StreamExecutionEnvironment flink) {
        Map<String, String> options = new HashMap<>();
        Map<String, String> catalogs = new HashMap<>();
        flink.getConfiguration().toMap().forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                options.put(key.substring(PREFIX.length()), value);
            } else if (key.startsWith(CATALOG_PREFIX)) {
                catalogs.put(key.substring("silt.".length()), value);
            }
        });
        SiltContext context = SiltContext.defaults().withStorageOptions(options);
        for (Map.Entry<String, Map<String, String>> catalog : CatalogSettings.parse(
                        catalogs, "Flink's configuration under \"silt.\"")
                .entrySet()) {
            context = context.withCatalog(catalog.getKey(), catalog.getValue());
        }
        return context;
    }
}
