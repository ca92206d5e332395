package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.ColumnPath;

/** A column or a field inside one, named in any case. */
@Internal
public record Column(ColumnPath path) implements Expression {
    @Override
    public String toString() {
        return SqlText.of(this, false);
    }
}
