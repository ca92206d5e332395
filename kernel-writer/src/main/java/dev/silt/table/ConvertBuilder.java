package dev.silt.table;

import dev.silt.table.names.FullName;
import dev.silt.table.operations.convert.ConvertOperation;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder of Parquet files a Delta table in place, by adding a log. No file is moved or changed, and nothing else
 * may write to the folder meanwhile. Folders such as {@code dt=2026-01-31} become partition columns.
 */
public final class ConvertBuilder extends CommitBuilder<ConvertBuilder> {

    private final String location;
    private final TableDefinition definition = new TableDefinition();
    private SiltContext context = SiltContext.defaults();
    private @Nullable StructType partitionColumns;

    ConvertBuilder(String location) {
        this.location = location;
    }

    /** The partition columns with their types, as in {@code dt DATE, site STRING}. By default the types follow from the folders' names. */
    public ConvertBuilder partitionedBy(String ddl) {
        return partitionedBy(Sql.schema(ddl));
    }

    /** As {@link #partitionedBy(String)}. */
    public ConvertBuilder partitionedBy(StructType columns) {
        partitionColumns = columns;
        return this;
    }

    /** Sets a property of the new table. */
    public ConvertBuilder property(String key, String value) {
        definition.property(key, value);
        return this;
    }

    /** The storage options, threads and memory to use, in place of the defaults. */
    public ConvertBuilder context(SiltContext newContext) {
        context = newContext;
        return this;
    }

    /** Reads every file for its statistics, and commits. A folder that is a Delta table already stays as it is. */
    public ConvertResult run() {
        return new ConvertResult(run(
                "conversion",
                DeltaTable.at(FullName.asFolder(location), context),
                (transaction, resources) ->
                        ConvertOperation.run(definition, partitionColumns, transaction, resources)));
    }
}
