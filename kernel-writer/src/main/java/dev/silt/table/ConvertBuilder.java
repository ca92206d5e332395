package dev.silt.table;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.names.FullName;
import dev.silt.table.operations.convert.ConvertOperation;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts a folder of Parquet files to a Delta table in place, by adding a log. No file is moved or changed, and
 * nothing else may write to the folder meanwhile. Folders such as {@code dt=2026-01-31} become partition columns.
 */
public final class ConvertBuilder extends CommitBuilder<ConvertBuilder> {

    private final String location;
    private final TableDefinition definition = new TableDefinition();
    private SiltContext context = SiltContext.defaults();
    private @Nullable StructType partitionColumns;

    ConvertBuilder(String location) {
        this.location = location;
    }

    /**
     * Declares the partition columns and their types, as in {@code dt DATE, site STRING}. By default they are inferred
     * from the folder names.
     *
     * @throws InvalidCallException if the text cannot be parsed
     */
    public ConvertBuilder partitionedBy(String ddl) {
        return partitionedBy(Sql.schema(ddl));
    }

    /** As {@link #partitionedBy(String)}, with the columns as a schema. */
    public ConvertBuilder partitionedBy(StructType columns) {
        partitionColumns = columns;
        return this;
    }

    /**
     * Sets a property of the new table.
     *
     * @throws InvalidCallException if a {@code delta.} property is unknown or cannot be set
     */
    public ConvertBuilder property(String key, String value) {
        definition.property(key, value);
        return this;
    }

    /** Sets the storage options, threads and memory budget to use. The default is {@link SiltContext#defaults}. */
    public ConvertBuilder context(SiltContext newContext) {
        context = newContext;
        return this;
    }

    /**
     * Reads every file to collect its statistics, and commits the files as version 0. If the folder is a Delta table
     * already, or another writer makes it one first, nothing changes and the result is
     * {@linkplain ConvertResult#skipped skipped}.
     *
     * @throws BadInputException if the folder has no Parquet files, contains another table's log, has files in a
     *     subfolder that is not named {@code column=value}, or has files that disagree on a column's type
     * @throws UnknownOutcomeException if the store's reply to the commit was lost
     */
    public ConvertResult run() {
        return new ConvertResult(run(
                "conversion",
                DeltaTable.at(FullName.asFolder(location), context),
                (transaction, resources) ->
                        ConvertOperation.run(definition, partitionColumns, transaction, resources)));
    }
}
