package dev.silt.connect;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/**
 * A Kafka Connect sink that stores records in Delta tables, exactly once. All tasks get the same settings and do not
 * coordinate, since each table stores its own offsets.
 */
public final class SiltSinkConnector extends SinkConnector {
    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return Objects.requireNonNullElse(SiltSinkConnector.class.getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public ConfigDef config() {
        return SinkSettings.definition();
    }

    /** Checks each setting, and that they are consistent with each other. It contacts no broker and no store. */
    @Override
    public Config validate(Map<String, String> given) {
        return SinkSettings.validate(given);
    }

    @Override
    public void start(Map<String, String> given) {
        settings = new HashMap<>(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return SiltSinkTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return Collections.nCopies(maxTasks, settings);
    }

    @Override
    public void stop() {}
}
