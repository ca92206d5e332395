package dev.silt.table.sql;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import org.jspecify.annotations.Nullable;

/** {@code column = value}, or a bare column. */
public record Assignment(ColumnPath column, @Nullable Expression value) {}
