package dev.silt.zorder;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeInternals;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.RewriteSettings;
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
 * Z-orders a table: rewrites each partition so that every file, row group and page covers a small range of each of some
 * columns, and filters on any of them can skip most of the data.
 *
 * <p>It is incremental. It rewrites the files that are not yet ordered by these columns, together with only those
 * earlier results that are no more than twice as large. {@link OptimizeBuilder} has the settings that it shares with
 * compaction, and says how it commits and when it conflicts.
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

    /**
     * Starts a Z-order by 1 to 8 columns, or struct fields such as {@code location.lat}. Nothing is read or checked
     * until {@link #run}, which throws {@link InvalidCallException} if there are too few or too many columns, if one is
     * a partition column or is named twice, or if the table has liquid clustering.
     */
    public static ZOrder of(DeltaTable table, String... columns) {
        return of(table, List.of(columns));
    }

    /** Starts a Z-order by a list of columns, as {@link #of(DeltaTable, String...)} does. */
    public static ZOrder of(DeltaTable table, List<String> columns) {
        return new ZOrder(table, columns);
    }

    /** Also rewrites the files that are already ordered by these columns. By default most of those are left alone. */
    public ZOrder full() {
        full = true;
        return this;
    }

    private Layout layout(TableState state, RewriteSettings goal) {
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
        return new ZOrderLayout(goal, columns, full, CubeTags.ZORDER);
    }
}
