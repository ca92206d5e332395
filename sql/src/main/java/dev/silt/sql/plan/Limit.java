package dev.silt.sql.plan;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.sql.operator.LimitedRows;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Set;

/** At most {@code count} rows, after the first {@code offset}. */
public record Limit(Step input, long offset, long count) implements Step {
    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        return new LimitedRows(input.open(columns, resources), offset, count);
    }

    @Override
    public String describe() {
        return (count == Long.MAX_VALUE ? "All" : "Limit " + count) + (offset == 0 ? "" : " after " + offset);
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }
}
