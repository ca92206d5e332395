package dev.silt.interop;

import static dev.silt.interop.NestedColumn.Change.EXTRA;
import static dev.silt.interop.NestedColumn.Change.MISSING;
import static dev.silt.interop.NestedColumn.Change.RENAMED;
import static dev.silt.interop.NestedColumn.Change.REORDERED;
import static dev.silt.interop.NestedColumn.Change.RETYPED;
import static dev.silt.interop.NestedColumn.Change.UPPER_CASE;
import static java.util.stream.Collectors.joining;

import dev.silt.interop.NestedColumn.Change;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The statements that store a nested value. The table has the ids 0 to 4, and the source 1 to 5. */
enum NestedStatement {
    INSERT_LIKE_TABLE("INSERT INTO {t} SELECT * FROM {source}", REORDERED),
    INSERT_SELECT("INSERT INTO {t} SELECT CAST(id AS BIGINT) AS id, {names} FROM {source}", RENAMED),
    INSERT_VALUES("INSERT INTO {t} VALUES {rows}", RENAMED),
    INSERT_COLUMNS("INSERT INTO {t} ({names}, id) SELECT {names}, id FROM {source}", RENAMED),
    INSERT_BY_NAME("INSERT INTO {t} BY NAME SELECT {names}, id FROM {source}", REORDERED),
    OVERWRITE_LIKE_TABLE("INSERT OVERWRITE {t} SELECT * FROM {source}", REORDERED),
    REPLACE_WHERE("INSERT INTO {t} REPLACE WHERE id > 0 VALUES {rows}", RENAMED),
    UPDATE("UPDATE {t} SET {cases} WHERE id > 0", REORDERED),
    UPDATE_FIELD("UPDATE {t} SET {cases} WHERE id > 0", REORDERED),
    MERGE_STAR("MERGE {on} {stars}", REORDERED),
    MERGE_VALUES("MERGE {on} {update} {insert} {unmatched}", REORDERED),
    MERGE_FIELD("MERGE {on} {update} {unmatched}", REORDERED),
    EVOLVE_STAR("MERGE WITH SCHEMA EVOLUTION {on} {stars}", REORDERED, MISSING, EXTRA, RENAMED),
    EVOLVE_VALUES("MERGE WITH SCHEMA EVOLUTION {on} {update} {insert}", REORDERED, MISSING, EXTRA, RENAMED),
    EVOLVE_FIELD("MERGE WITH SCHEMA EVOLUTION {on} {update}", REORDERED, MISSING, EXTRA, RENAMED);

    private final String template;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Change> alsoAccepted;

    NestedStatement(String template, Change... alsoAccepted) {
        this.template = template;
        this.alsoAccepted = Set.of(alsoAccepted);
    }

    /** Whether Silt has no reason to refuse the column. */
    boolean mustAccept(NestedColumn column) {
        return column.changes.stream()
                .allMatch(change -> change == RETYPED || change == UPPER_CASE || alsoAccepted.contains(change));
    }

    /** One change of name or type in any column makes Spark pair the fields of all columns by position. */
    List<Change> possibleChanges() {
        return name().endsWith("LIKE_TABLE") ? List.of(REORDERED) : List.of(Change.values());
    }

    /** Whether the column is a field {@code v} of a struct, beside one that must keep its value. */
    boolean setsField() {
        return name().endsWith("FIELD");
    }

    /** Whether docs/start/sql.md lists this as a case in which Silt goes by name, while Spark goes by position or refuses. */
    boolean isListedDifference(NestedColumn column) {
        return switch (this) {
            case INSERT_COLUMNS -> column.changes.contains(MISSING);
            case INSERT_BY_NAME -> column.changes.contains(MISSING) || column.changes.contains(REORDERED);
            default ->
                !template.startsWith("INSERT")
                        && column.changesInNestedArrays.stream().anyMatch(change -> change != UPPER_CASE);
        };
    }

    /** Creates and fills the table. */
    String setUp(String table, List<NestedColumn> columns) {
        String types =
                each(columns, it -> it.name + " " + (setsField() ? "STRUCT<kept: INT, v: " + it.type + ">" : it.type));
        return "CREATE TABLE " + table + " (id INT, " + types + "); INSERT INTO " + table + " VALUES "
                + rows(0, row -> each(columns, it -> inField("'kept', 7, ", it.oldValues.get(row))));
    }

    String sql(String table, List<NestedColumn> columns) {
        String field = setsField() ? ".v" : "";
        return template.replace("{on}", "INTO {t} t USING {source} ON t.id = s.id")
                .replace("{stars}", "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                .replace(
                        "{update}",
                        "WHEN MATCHED THEN UPDATE SET "
                                + each(columns, it -> it.name + field + " = s." + it.name + field))
                .replace(
                        "{insert}",
                        "WHEN NOT MATCHED THEN INSERT (id, {names}) VALUES (s.id, "
                                + each(columns, it -> "s." + it.name) + ")")
                .replace(
                        "{unmatched}",
                        "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET "
                                + each(columns, it -> it.name + field + " = " + it.newValues.get(0)))
                .replace("{cases}", each(columns, it -> it.name + field + " = " + byId(it)))
                .replace("{source}", "(SELECT * FROM VALUES {rows} v (id, {names})) s")
                .replace("{names}", each(columns, it -> it.name))
                .replace("{rows}", rows(1, row -> each(columns, it -> inField("", it.newValues.get(row)))))
                .replace("{t}", table);
    }

    private String inField(String before, String value) {
        return setsField() ? "named_struct(" + before + "'v', " + value + ")" : value;
    }

    private static String byId(NestedColumn column) {
        return IntStream.range(1, NestedColumn.ROWS - 1)
                .mapToObj(row -> " WHEN " + row + " THEN " + column.newValues.get(row))
                .collect(joining("", "CASE id", " END"));
    }

    private static String rows(int first, IntFunction<String> values) {
        return IntStream.range(first, first + NestedColumn.ROWS - 1)
                .mapToObj(row -> "(" + row + ", " + values.apply(row) + ")")
                .collect(joining(", "));
    }

    private static String each(List<NestedColumn> columns, Function<NestedColumn, String> text) {
        return columns.stream().map(text).collect(joining(", "));
    }
}
