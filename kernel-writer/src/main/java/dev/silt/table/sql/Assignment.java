package dev.silt.table.sql;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import org.jspecify.annotations.Nullable;

/** An item of a list such as {@code region, dt = date(ts)}: a column and its value, which is null for a bare column. */
public record Assignment(ColumnPath column, @Nullable Expression value) {}
