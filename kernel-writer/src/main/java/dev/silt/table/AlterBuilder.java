package dev.silt.table;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.UnknownOutcomeException;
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
 * An ALTER TABLE: changes a table's columns, constraints, properties and clustering. {@link #run} applies the changes
 * in the order of the calls and commits them together. No data file is rewritten.
 *
 * <p>A change is checked against the table only by {@link #run}, which throws {@link InvalidCallException} if it is not
 * allowed.
 *
 * <p>Name a column as in {@code temperature} or {@code location.lat}, with backticks where SQL needs them. Inside an
 * array use {@code element}, and inside a map {@code key} or {@code value}.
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

    /** Removes these properties, and ignores any that are not set. */
    public AlterBuilder unsetProperties(String... keys) {
        List<String> copy = List.of(keys);
        return step("UNSET TBLPROPERTIES", "properties", Json.write(copy), table -> copy.forEach(table::unsetProperty));
    }

    /**
     * Adds columns such as {@code site STRING, tags ARRAY<STRING>} at the end of the schema. Existing rows read null in
     * them, so they cannot be NOT NULL or generated, and cannot have a default yet.
     *
     * @throws InvalidCallException if the text cannot be parsed
     */
    public AlterBuilder addColumns(String ddl) {
        return addColumns(Sql.schema(ddl));
    }

    /** As {@link #addColumns(String)}, with the columns as a schema. */
    public AlterBuilder addColumns(StructType columns) {
        return step(
                "ADD COLUMNS",
                "columns",
                Json.write(columns.fieldNames()),
                table -> table.addFields(List.of(), columns));
    }

    /** Adds fields at the end of a struct column, under the rules of {@link #addColumns(String)}. */
    public AlterBuilder addFields(String struct, StructType fields) {
        return step(
                "ADD COLUMNS",
                "columns",
                Json.write(fields.fieldNames()),
                table -> table.addFields(table.path(struct), fields));
    }

    /**
     * Renames a column or a struct's field. The table must have column mapping ({@code delta.columnMapping.mode}), and
     * no constraint or generated column may use the column.
     */
    public AlterBuilder renameColumn(String column, String newName) {
        parameters.put("newColumnPath", newName);
        return step("RENAME COLUMN", "oldColumnPath", column, table -> table.rename(table.path(column), newName));
    }

    /**
     * Drops a column or a struct's field. Its values stay in the data files until those are rewritten. The table must
     * have column mapping, and the column must not be a partition column or be used by a constraint or generated
     * column.
     */
    public AlterBuilder dropColumn(String column) {
        return step("DROP COLUMNS", "columns", Json.write(List.of(column)), table -> table.drop(table.path(column)));
    }

    /**
     * Widens a column's type, as from INT to BIGINT. The table must have {@code delta.enableTypeWidening=true}, and no
     * constraint or generated column may use the column.
     *
     * @throws InvalidCallException if the type cannot be parsed
     */
    public AlterBuilder changeType(String column, String type) {
        return changeType(column, Sql.type(type));
    }

    /** As {@link #changeType(String, String)}, with a Kernel type. */
    public AlterBuilder changeType(String column, DataType type) {
        return step("CHANGE COLUMN", "column", column, table -> table.changeType(table.path(column), type));
    }

    /** Puts a column after another of the same struct, or first if {@code after} is null. */
    public AlterBuilder moveColumn(String column, @Nullable String after) {
        return step("CHANGE COLUMN", "column", column, table -> table.move(table.path(column), after));
    }

    /** Sets or replaces a column's comment. */
    public AlterBuilder setComment(String column, String comment) {
        return changeField(
                column,
                field -> field.withNewMetadata(FieldMetadata.builder()
                        .fromMetadata(field.getMetadata())
                        .putString("comment", comment)
                        .build()));
    }

    /**
     * Sets a top-level column's default, as SQL such as {@code 'new'} or {@code current_timestamp()}. Later rows that
     * omit the column get this value, and existing rows do not change. The value must fit the column and must not read
     * any column. A generated or identity column cannot have a default.
     */
    public AlterBuilder setDefault(String column, String value) {
        return step("CHANGE COLUMN", "column", column, table -> table.setDefault(table.path(column), value));
    }

    /**
     * Removes a column's default, so that later rows which leave it out have null. A column without one is no error.
     */
    public AlterBuilder dropDefault(String column) {
        return step("CHANGE COLUMN", "column", column, table -> table.setDefault(table.path(column), null));
    }

    /** Removes a column's NOT NULL constraint. */
    public AlterBuilder dropNotNull(String column) {
        return changeField(
                column, field -> new StructField(field.getName(), field.getDataType(), true, field.getMetadata()));
    }

    /**
     * Adds a CHECK constraint, whose condition must be true, not false or null, for every row. {@link #run} checks the
     * existing rows, and throws {@link BadRowException} if one violates it.
     *
     * @throws InvalidCallException if the condition cannot be parsed
     */
    public AlterBuilder addConstraint(String name, String condition) {
        return addConstraint(name, Sql.formula(condition));
    }

    /** As {@link #addConstraint(String, String)}, with the condition as an expression. */
    public AlterBuilder addConstraint(String name, Expression condition) {
        parameters.put("expr", Sql.text(condition));
        return step("ADD CONSTRAINT", "name", name, table -> table.addConstraint(name, condition));
    }

    /** Removes a CHECK constraint. {@link #run} fails if the table has none of this name. */
    public AlterBuilder dropConstraint(String name) {
        return step("DROP CONSTRAINT", "name", name, table -> table.dropConstraint(name, false));
    }

    /** Removes a CHECK constraint if the table has one of this name. */
    public AlterBuilder dropConstraintIfExists(String name) {
        return step("DROP CONSTRAINT", "name", name, table -> table.dropConstraint(name, true));
    }

    /**
     * Sets up to four liquid clustering columns, which later compactions use. With no columns, it turns clustering off.
     */
    public AlterBuilder clusterBy(String... columns) {
        List<String> copy = List.of(columns);
        return step("CLUSTER BY", "newClusteringColumns", String.join(",", copy), table -> table.clusterBy(copy));
    }

    /**
     * Applies the changes in one commit. If they leave the table as it is, nothing is committed.
     *
     * <p>Rows that other writers add meanwhile do not conflict, but are checked against any new constraint.
     *
     * @return the version that has the changes
     * @throws InvalidCallException if a change is not allowed, as for an unknown column or property
     * @throws BadRowException if a row of the table violates a new constraint
     * @throws ConflictException if a concurrent commit replaced the table, or made a different change to its schema,
     *     properties or clustering
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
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
