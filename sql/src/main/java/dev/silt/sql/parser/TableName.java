package dev.silt.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's name in the session or in a catalog, or a path.
 *
 * @param format {@code delta}, {@code avro}, {@code csv}, {@code json} or {@code parquet} if {@code text} is a path,
 *     and otherwise null
 * @param parts the dot-separated parts of a name, without quotes
 */
public record TableName(@Nullable String format, String text, List<String> parts) {
    public static final String DELTA = "delta";

    /** Makes the name for a path. */
    public TableName(String format, String text) {
        this(format, text, List.of());
    }

    /** Returns the qualifier of its columns when it has no alias. */
    public String qualifier() {
        return format == null ? parts.get(parts.size() - 1) : text;
    }

    @Override
    public String toString() {
        return format == null ? text : format + ".`" + text + "`";
    }
}
