package dev.silt.table;

import dev.silt.columnar.expression.Expression;
import dev.silt.table.model.Json;
import dev.silt.table.operations.alter.AlterOperation;
import dev.silt.table.operations.alter.Alteration;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's columns, constraints, properties and clustering, in the order of the calls and in one commit. No data
 * file is rewritten.
 *
 * <p>A column is named as in {@code temperature} or {@code location.lat}, with backticks where SQL needs them. A path goes
 * into an array by {@code element}, and into a map by {@code key} or {@code value}.
 */
public final class AlterBuilder extends CommitBuilder<AlterBuilder> {
    private final DeltaTable altered;
    private final List<Consumer<Alteration>> steps = new ArrayList<>();
    private final Set<String> operations = new HashSet<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();

    AlterBuilder(DeltaTable table) {
        altered = table;
    }

    /** Sets one property and keeps the others. */
    public AlterBuilder setProperty(String key, String value) {
        return setProperties(Map.of(key, value));
    }

    /** Sets these properties and keeps the others. */
    public AlterBuilder setProperties(Map<String, String> properties) {
        Map<String, String> copy = new LinkedHashMap<>(properties);
        return step("SET TBLPROPERTIES", "properties", Json.write(copy), table -> table.setProperties(copy));
    }

    /** A property that is not set is no error. */
    public AlterBuilder unsetProperties(String... keys) {
        List<String> copy = List.of(keys);
        return step("UNSET TBLPROPERTIES", "properties", Json.write(copy), table -> copy.forEach(table::unsetProperty));
    }

    /** Adds columns such as {@code site STRING, tags ARRAY<STRING>} at the end. They are null in the rows so far. */
    public AlterBuilder addColumns(String ddl) {
        return addColumns(Sql.schema(ddl));
    }

    /** As {@link #addColumns(String)}. */
    public AlterBuilder addColumns(StructType columns) {
        return step(
                "ADD COLUMNS",
                "columns",
                Json.write(columns.fieldNames()),
                table -> table.addFields(List.of(), columns));
    }

    /** Adds fields at the end of a struct. */
    public AlterBuilder addFields(String struct, StructType fields) {
        return step(
                "ADD COLUMNS",
                "columns",
                Json.write(fields.fieldNames()),
                table -> table.addFields(table.path(struct), fields));
    }

    /** Gives a column, or a field within its struct, another name. It needs column mapping. */
    public AlterBuilder renameColumn(String column, String newName) {
        parameters.put("newColumnPath", newName);
        return step("RENAME COLUMN", "oldColumnPath", column, table -> table.rename(table.path(column), newName));
    }

    /** It needs column mapping. The values stay in the files until those are rewritten. */
    public AlterBuilder dropColumn(String column) {
        return step("DROP COLUMNS", "columns", Json.write(List.of(column)), table -> table.drop(table.path(column)));
    }

    /** Widens a column, as from INT to BIGINT. It needs {@code delta.enableTypeWidening}. */
    public AlterBuilder changeType(String column, String type) {
        return changeType(column, Sql.type(type));
    }

    /** As {@link #changeType(String, String)}. */
    public AlterBuilder changeType(String column, DataType type) {
        return step("CHANGE COLUMN", "column", column, table -> table.changeType(table.path(column), type));
    }

    /** Puts a column after another of the same struct, or first if {@code after} is null. */
    public AlterBuilder moveColumn(String column, @Nullable String after) {
        return step("CHANGE COLUMN", "column", column, table -> table.move(table.path(column), after));
    }

    /** Sets or replaces the comment that the schema has for a column. */
    public AlterBuilder setComment(String column, String comment) {
        return changeField(
                column,
                field -> field.withNewMetadata(FieldMetadata.builder()
                        .fromMetadata(field.getMetadata())
                        .putString("comment", comment)
                        .build()));
    }

    /**
     * Sets the value, as SQL such as {@code 'new'} or {@code current_timestamp()}, that a column takes in each later row that
     * leaves it out. The rows so far stay as they are. {@link #run} throws an {@code InvalidCallException} if the value reads
     * a column or does not fit, or if the column is generated.
     */
    public AlterBuilder setDefault(String column, String value) {
        return step("CHANGE COLUMN", "column", column, table -> table.setDefault(table.path(column), value));
    }

    /** Removes a column's default, so that later rows which leave it out have null. A column without one is no error. */
    public AlterBuilder dropDefault(String column) {
        return step("CHANGE COLUMN", "column", column, table -> table.setDefault(table.path(column), null));
    }

    /** Lets a column hold null from now on. */
    public AlterBuilder dropNotNull(String column) {
        return changeField(
                column, field -> new StructField(field.getName(), field.getDataType(), true, field.getMetadata()));
    }

    /** Adds a CHECK constraint, which must be true, not false or null, for every row that is there and every later one. */
    public AlterBuilder addConstraint(String name, String condition) {
        return addConstraint(name, Sql.formula(condition));
    }

    /** As {@link #addConstraint(String, String)}. */
    public AlterBuilder addConstraint(String name, Expression condition) {
        parameters.put("expr", Sql.text(condition));
        return step("ADD CONSTRAINT", "name", name, table -> table.addConstraint(name, condition));
    }

    /** Removes a CHECK constraint. It is an error if the table has none of this name. */
    public AlterBuilder dropConstraint(String name) {
        return step("DROP CONSTRAINT", "name", name, table -> table.dropConstraint(name, false));
    }

    /** Removes a CHECK constraint if the table has one of this name. */
    public AlterBuilder dropConstraintIfExists(String name) {
        return step("DROP CONSTRAINT", "name", name, table -> table.dropConstraint(name, true));
    }

    /** Up to four columns by which compaction clusters the rows from now on. With none, it stops clustering. */
    public AlterBuilder clusterBy(String... columns) {
        List<String> copy = List.of(columns);
        return step("CLUSTER BY", "newClusteringColumns", String.join(",", copy), table -> table.clusterBy(copy));
    }

    /**
     * Commits, and returns the version that has the changes. If the table is like that already, nothing is committed. It
     * conflicts with another writer's change of schema or properties.
     */
    public long run() {
        String name = operations.size() == 1 ? operations.iterator().next() : "ALTER TABLE";
        return run(
                "change of the table",
                altered,
                (transaction, resources) -> AlterOperation.run(steps, name, parameters, transaction, resources));
    }

    private AlterBuilder changeField(String column, UnaryOperator<StructField> change) {
        return step("CHANGE COLUMN", "column", column, table -> table.changeField(table.path(column), change));
    }

    private AlterBuilder step(String operation, String parameter, String value, Consumer<Alteration> step) {
        operations.add(operation);
        parameters.merge(parameter, value, (earlier, later) -> earlier + "," + later);
        steps.add(step);
        return this;
    }
}
