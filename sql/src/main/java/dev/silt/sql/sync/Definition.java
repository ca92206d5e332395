package dev.silt.sql.sync;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Defines how a sync derives the target's rows from the source's. The target stores the first four components in its
 * {@code silt.sync.*} properties.
 *
 * @param keys the target's key columns, or none if rows are only appended
 * @param hasFunction whether a Java function maps the rows. It cannot be stored, so each run must supply it.
 * @param masks the masks that this run asks for. The target stores them with its columns.
 * @param known the columns that a masked target may receive, or null if there is no restriction
 */
record Definition(
        String select,
        String where,
        List<String> keys,
        boolean hasFunction,
        Map<String, String> masks,
        @Nullable KnownColumns known) {
    static final String ALL_COLUMNS = "*";
    private static final String ALL_ROWS = "true";
    private static final String SELECT = "silt.sync.select";
    private static final String WHERE = "silt.sync.where";
    private static final String KEYS = "silt.sync.on";
    private static final String FUNCTION = "silt.sync.function";

    /**
     * Reads the definition from a target's properties. Missing properties default to an unfiltered copy of all columns.
     */
    static Definition of(Map<String, String> properties) {
        return new Definition(
                properties.getOrDefault(SELECT, ALL_COLUMNS),
                properties.getOrDefault(WHERE, ALL_ROWS),
                Sql.columns(properties.getOrDefault(KEYS, "")).stream()
                        .map(ColumnPath::last)
                        .toList(),
                Boolean.parseBoolean(properties.get(FUNCTION)),
                Map.of(),
                null);
    }

    Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put(SELECT, select);
        properties.put(WHERE, where);
        properties.put(
                KEYS, keys.stream().map(key -> SqlText.path(ColumnPath.of(key))).collect(Collectors.joining(",")));
        properties.put(FUNCTION, String.valueOf(hasFunction));
        return properties;
    }

    /**
     * Parses the WHERE condition. It cannot use {@code now()}, since a row that was filtered out is never tested again.
     */
    Expression filter() {
        return where.equals(ALL_ROWS) ? Expressions.TRUE : Sql.formula(where);
    }

    /** Throws unless this makes the same rows as the definition that filled the target. Only the keys may differ. */
    void requireSameRowsAs(Definition stored, String target) {
        String difference = !select.equals(stored.select)
                ? "the select list \"" + stored.select + "\""
                : !where.equals(stored.where)
                        ? "the condition \"" + stored.where + "\""
                        : hasFunction != stored.hasFunction ? "no function" : null;
        if (difference != null) {
            throw new InvalidCallException(target + " was filled with " + difference
                    + ", and its rows would not agree with those of another definition. " + Position.COPY_AGAIN);
        }
    }
}
