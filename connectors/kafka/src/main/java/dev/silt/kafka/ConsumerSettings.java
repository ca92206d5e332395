package dev.silt.kafka;

import dev.silt.columnar.InvalidCallException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * Validates the user's Kafka settings and adds Silt's defaults. A setting that would have no effect is rejected, since
 * Kafka would only log it.
 */
final class ConsumerSettings {
    /** Settings that users may not change. Offsets come only from the table, and a missing topic must be an error. */
    private static final Map<String, String> FIXED = Map.of(
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "allow.auto.create.topics", "false",
            "exclude.internal.topics", "true");

    private static final String DESERIALIZERS =
            "Silt decodes records by their format. In Java, RecordFormat.of takes any deserializer";

    private static final Map<String, String> IGNORED = Map.of(
            "key.deserializer",
            DESERIALIZERS,
            "value.deserializer",
            DESERIALIZERS,
            "schema.registry.url",
            "name the registry with SchemaRegistry.at(...)",
            "auto.commit.interval.ms",
            "the table keeps the offsets");

    /**
     * Settings that name plug-ins, as does any that ends in {@code .class}. A plug-in may have settings of its own, so
     * unknown names are allowed if there is one.
     */
    private static final Set<String> PLUG_INS =
            Set.of("interceptor.classes", "metric.reporters", "config.providers", "security.providers");

    private ConsumerSettings() {}

    /** The given settings with Silt's defaults. */
    static Map<String, Object> of(Map<String, String> given, String group) {
        boolean hasPlugIn = given.keySet().stream().anyMatch(key -> PLUG_INS.contains(key) || key.endsWith(".class"));
        given.keySet().forEach(key -> requireEffect(key, hasPlugIn));
        Map<String, Object> settings = new HashMap<>();
        settings.put("group.id", group);
        settings.put("isolation.level", "read_committed");
        settings.put("max.poll.records", "20000");
        settings.put("enable.metrics.push", "false");
        // A fetch that finds nothing delays other requests to that broker, and closing, for this long.
        settings.put("fetch.max.wait.ms", "100");
        // New partitions, and new topics that match a pattern, are found only by this refresh.
        settings.put("metadata.max.age.ms", "30000");
        settings.putAll(given);
        FIXED.forEach((key, value) -> {
            if (!value.equals(settings.computeIfAbsent(key, unused -> value))) {
                throw new InvalidCallException("The Kafka setting " + key + " must stay " + value
                        + ", since Silt keeps the offsets of an existing topic in the table."
                        + (key.equals("auto.offset.reset") ? " Say where to begin with startAt(...)." : ""));
            }
        });
        return settings;
    }

    private static void requireEffect(String key, boolean hasPlugIn) {
        String reason = IGNORED.get(key);
        if (reason == null
                && !hasPlugIn
                && !FIXED.containsKey(key)
                && !ConsumerConfig.configNames().contains(key)
                && !AdminClientConfig.configNames().contains(key)) {
            reason = "Kafka's consumer has no such setting";
        }
        if (reason != null) {
            throw new InvalidCallException("The Kafka setting " + key + " would be ignored: " + reason + ".");
        }
    }
}
