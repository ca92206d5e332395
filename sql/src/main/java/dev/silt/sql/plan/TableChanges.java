package dev.silt.sql.plan;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.Changes;
import io.delta.kernel.types.StructType;
import java.util.Set;

/** The rows that a range of commits inserted, deleted and updated, as {@code table_changes} gives them. */
public final class TableChanges implements Step {
    private final String location;
    private final Changes changes;
    private final StructType schema;

    /** {@code changes} must have a last version, so that opening the step again gives the same rows. */
    public TableChanges(String location, Changes changes) {
        this.location = location;
        this.changes = changes;
        try (BatchSource rows = changes.batches()) {
            schema = rows.schema();
        }
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        return changes.batches();
    }

    @Override
    public String describe() {
        return "Read the changes of " + location;
    }
}
