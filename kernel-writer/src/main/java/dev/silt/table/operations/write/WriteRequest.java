package dev.silt.table.operations.write;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.table.masks.Masking;
import dev.silt.table.operations.definition.TableDefinition;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/** The options of one write, as its builder gathers them. */
public final class WriteRequest {
    public final TableDefinition definition = new TableDefinition();
    public Masking masking = new Masking(null);
    public Mode mode = Mode.APPEND;
    public Expression replaced = Expressions.TRUE;
    public @Nullable StructType schema;
    public boolean mergeSchema;
    public boolean overwriteSchema;
    public long targetFileSize;
    /** The write's name in the table's history. */
    public String operation = "WRITE";
    /** Whether the write creates the table if it is missing. */
    public boolean mayCreate;
    /** Whether the write fails if there is a table. */
    public boolean onlyCreates;

    /** Which of the table's rows the write replaces. */
    public enum Mode {
        APPEND,
        OVERWRITE,
        REPLACE_WHERE,
        OVERWRITE_PARTITIONS
    }
}
