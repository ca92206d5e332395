package dev.silt.table.ingest;

import dev.silt.columnar.Internal;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.log.TableState;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rewrites an upsert's rows as each commit is planned, for change events whose meaning depends on what is stored. */
@Internal
public interface UpsertRevision {
    /** The BOOLEAN column that is true for deletes. The rows have it if the upsert has a delete condition. */
    String IS_DELETE = "_silt_is_delete";

    /**
     * The application id that guards the revision: a commit is planned again if another writer changes its version
     * first.
     */
    String guard();

    /**
     * The rows to merge in the place of a commit's own. It is asked again after a conflict.
     *
     * @param rows at least one batch, all with the table's columns and any that the commit adds
     * @param memory how many bytes of additional rows it may hold in memory
     */
    List<Batch> revise(List<Batch> rows, List<ColumnPath> keys, TableState base, long memory);

    /**
     * The condition under which an update leaves a column's stored value as it is, or null for never.
     *
     * @param source gives the new row's column of a name
     */
    @Nullable
    Expression keepsStored(StructField column, Function<String, Expression> source);
}
