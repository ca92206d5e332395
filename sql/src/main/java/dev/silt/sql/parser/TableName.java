package dev.silt.sql.parser;

import org.jspecify.annotations.Nullable;

/**
 * A name that lasts for a session, or a path.
 *
 * @param format {@code delta}, {@code csv}, {@code json} or {@code parquet} if {@code text} is a path, and otherwise null
 */
public record TableName(@Nullable String format, String text) {
    public static final String DELTA = "delta";

    /** What qualifies its columns unless it has an alias. */
    public String qualifier() {
        return format == null ? text.substring(text.lastIndexOf('.') + 1) : text;
    }

    @Override
    public String toString() {
        return format == null ? text : format + ".`" + text + "`";
    }
}
