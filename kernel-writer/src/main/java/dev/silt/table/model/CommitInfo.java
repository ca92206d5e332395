package dev.silt.table.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A commit's provenance: its {@code commitInfo} action. The protocol allows any JSON there, so every field may be
 * absent.
 *
 * @param fields as parsed: strings, numbers, booleans, lists and maps
 */
public record CommitInfo(Map<String, @Nullable Object> fields) implements Action {
    public CommitInfo {
        fields = Maps.copy(fields);
    }

    /** A name such as WRITE, MERGE or OPTIMIZE. */
    public @Nullable String operation() {
        return text("operation");
    }

    /** The operation's parameters. A value that is not a string is given as JSON. */
    public Map<String, String> parameters() {
        return texts("operationParameters");
    }

    /** Counts such as {@code numOutputRows}, under Spark's names. */
    public Map<String, String> metrics() {
        return texts("operationMetrics");
    }

    /** The name of the engine that made the commit. */
    public @Nullable String engineInfo() {
        return text("engineInfo");
    }

    /** Whether the commit only added rows, without reading the table. */
    public boolean isBlindAppend() {
        return Objects.equals(fields.get("isBlindAppend"), true);
    }

    /** The commit's time in milliseconds since 1970, in a table that has in-commit timestamps. */
    public @Nullable Long inCommitTimestamp() {
        return fields.get("inCommitTimestamp") instanceof Long millis ? millis : null;
    }

    /** When the commit was made, by its writer's clock. */
    public @Nullable Long timestamp() {
        Long recorded = inCommitTimestamp();
        return recorded == null && fields.get("timestamp") instanceof Long millis ? millis : recorded;
    }

    /** The value of any top-level field, or null if it is absent or not a string. */
    public @Nullable String text(String field) {
        return fields.get(field) instanceof String text ? text : null;
    }

    private Map<String, String> texts(String field) {
        Map<String, String> texts = new LinkedHashMap<>();
        if (fields.get(field) instanceof Map<?, ?> values) {
            values.forEach(
                    (key, value) -> texts.put((String) key, value instanceof String text ? text : Json.write(value)));
        }
        return texts;
    }
}
