package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.StructType;
import java.util.Set;
import java.util.function.Function;

/**
 * Tests a condition against the min/max statistics of a partition, file, row group or page, for data skipping. Its
 * answers are exact if each column has a single value and the condition raises no error. It is immutable, so threads
 * may share it.
 */
public final class Pruner {
    private final Node root;

    private Pruner(Node root) {
        this.root = root;
    }

    public static Pruner bind(Expression condition, StructType schema) {
        return new Pruner(new Binder(new Names(schema, false)).condition(condition));
    }

    /** The columns whose bounds it asks for, spelled as in the schema. */
    public Set<ColumnPath> columns() {
        return root.columns;
    }

    /** False only if no row within the bounds matches. Give {@link Bounds#UNKNOWN} for a column that has none. */
    public boolean mightMatch(Function<ColumnPath, Bounds> bounds) {
        return root.range(new Ranges(bounds)).mayBe(true);
    }

    /** True only if every row within the bounds matches. */
    public boolean mustMatch(Function<ColumnPath, Bounds> bounds) {
        Range range = root.range(new Ranges(bounds));
        return !range.mayBe(false) && !range.mayBeNull();
    }
}
