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

    /** SET DEFAULT with {@code value} as SQL text, or DROP DEFAULT if that is null. */
    record ChangeDefault(ColumnPath column, @Nullable String value) implements TableChange {}

    record DropNotNull(ColumnPath column) implements TableChange {}

    /** Moves a column after another, or to the first position if {@code after} is null. */
    record MoveColumn(ColumnPath column, @Nullable String after) implements TableChange {}

    /** CLUSTER BY, or CLUSTER BY NONE if there are no columns. */
    record ClusterBy(List<ColumnPath> columns) implements TableChange {}
}
