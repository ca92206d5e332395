package dev.silt.sql.parser;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an ALTER TABLE asks for. */
public sealed interface TableChange {
    record SetProperties(Map<String, String> properties) implements TableChange {}

    record UnsetProperties(List<String> keys) implements TableChange {}

    record AddConstraint(String name, Expression condition) implements TableChange {}

    record DropConstraint(String name, boolean ifExists) implements TableChange {}

    record AddColumns(List<NewColumn> columns) implements TableChange {}

    /** A field to add to the struct at {@code parent}, which has no names for a top-level column. */
    record NewColumn(
            ColumnPath parent, StructField field, @Nullable MoveColumn move) {}

    record DropFeature(String name) implements TableChange {}

    record DropColumns(List<ColumnPath> columns) implements TableChange {}

    record RenameColumn(ColumnPath column, String name) implements TableChange {}

    record ChangeType(ColumnPath column, DataType type) implements TableChange {}

    record ChangeComment(ColumnPath column, String comment) implements TableChange {}

    /** DROP DEFAULT if {@code value}, which is SQL text, is null. */
    record ChangeDefault(ColumnPath column, @Nullable String value) implements TableChange {}

    record DropNotNull(ColumnPath column) implements TableChange {}

    /** To the first place if {@code after} is null. */
    record MoveColumn(ColumnPath column, @Nullable String after) implements TableChange {}

    /** With no columns, CLUSTER BY NONE. */
    record ClusterBy(List<ColumnPath> columns) implements TableChange {}
}
