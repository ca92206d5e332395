package dev.silt.sql.plan;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A node of a query plan. It is immutable, and gives the same rows each time that it is opened unless it calls
 * {@code uuid()}.
 */
public interface Step {
    StructType schema();

    /** Opens the step's rows, with at least these columns. If all are asked for, they come in the schema's order. */
    BatchSource open(Set<String> columns, Resources resources);

    /**
     * Returns this step filtered by a condition. A step may push the condition down to the scan, so that less is read.
     */
    default Step where(Expression condition) {
        return new Filter(this, condition);
    }

    /** The step's line in EXPLAIN. */
    String describe();

    default List<Step> inputs() {
        return List.of();
    }

    default BatchSource openAll(Resources resources) {
        return open(new HashSet<>(schema().fieldNames()), resources);
    }
}
