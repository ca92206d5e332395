package dev.silt.sql.plan;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Set;

/** Rows that are already in memory, such as those of a VALUES. */
public record GivenRows(Batch rows) implements Step {
    @Override
    public StructType schema() {
        return rows.schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        return BatchSource.of(schema(), List.of(rows));
    }

    @Override
    public String describe() {
        return "Values, " + rows.size() + (rows.size() == 1 ? " row" : " rows");
    }
}
