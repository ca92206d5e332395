package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.ColumnPath;

/** A reference to a column or a nested field. Its names are resolved ignoring case. */
@Internal
public record Column(ColumnPath path) implements Expression {
    @Override
    public String toString() {
        return SqlText.of(this, false);
    }
}
