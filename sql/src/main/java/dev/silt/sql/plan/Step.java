package dev.silt.sql.plan;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A step of a query. It is immutable, and gives the same rows each time that it is opened. */
public interface Step {
    StructType schema();

    /** Starts to give rows with at least these columns. If all are asked for, they come in the schema's order. */
    BatchSource open(Set<String> columns, Resources resources);

    /** The rows that meet a condition, which a step may pass on towards the table so that less is read. */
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
