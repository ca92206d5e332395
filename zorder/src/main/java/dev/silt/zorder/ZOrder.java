package dev.silt.zorder;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeInternals;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.table.DeltaTable;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.Clustering;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites each partition so that every file, row group and page covers a small range of each of some columns.
 *
 * <p>It is incremental: it takes the files that are not yet ordered by these columns, and with them only those earlier
 * results that are no more than twice as large.
 */
public final class ZOrder extends OptimizeBuilder<ZOrder> {
    private static final int MAX_COLUMNS = 8;

    private final List<String> names;
    private boolean full;

    private ZOrder(DeltaTable table, List<String> names) {
        super(table);
        OptimizeInternals.arrangeBy(this, this::layout);
        this.names = List.copyOf(names);
    }

    /** Orders by 1 to 8 columns, or fields such as {@code location.lat}, that are not partition columns. */
    public static ZOrder of(DeltaTable table, String... columns) {
        return of(table, List.of(columns));
    }

    /** The same for a list. The columns are checked by {@link #run}. */
    public static ZOrder of(DeltaTable table, List<String> columns) {
        return new ZOrder(table, columns);
    }

    /** Rewrites the files that are already ordered too. */
    public ZOrder full() {
        full = true;
        return this;
    }

    private Layout layout(TableState state, Goal goal) {
        if (!Clustering.columns(state).isEmpty()) {
            throw new InvalidCallException("The table is clustered by " + Clustering.columns(state)
                    + ", so it takes no Z-order. Compact it with Compaction.of(table), or change its clustering.");
        }
        TableMetadata metadata = state.metadata();
        StructType schema = metadata.schema();
        List<ColumnPath> columns = new ArrayList<>();
        for (String name : names) {
            for (ColumnPath given :
                    SchemaRules.indexOf(schema, name) >= 0 ? List.of(ColumnPath.of(name)) : Sql.columns(name)) {
                ColumnPath column = WriteSpec.resolve(given, schema, "be Z-ordered by");
                if (metadata.partitionSchema().indexOf(column.names().get(0)) >= 0) {
                    throw new InvalidCallException("Column \"" + column
                            + "\" is a partition column, so its files already prune by it. Z-order by other columns.");
                }
                if (columns.contains(column)) {
                    throw new InvalidCallException("The Z-order names column \"" + column + "\" twice.");
                }
                columns.add(column);
            }
        }
        if (columns.isEmpty() || columns.size() > MAX_COLUMNS) {
            throw new InvalidCallException(
                    "A Z-order takes 1 to " + MAX_COLUMNS + " columns, not " + columns.size() + ".");
        }
        return new ZOrderLayout(goal, columns, full, CubeMarks.ZORDER);
    }
}
