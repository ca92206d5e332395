package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.ClusteringProvider;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.table.DeltaTable;
import dev.silt.table.log.TableState;
import dev.silt.table.write.Clustering;
import java.util.List;

/**
 * Packs small files into files of the target size, in the table's sort order, and splits oversized ones. Files of about the
 * right size and Z-ordered files stay as they are. In a clustered table, it clusters the files that are not clustered yet.
 */
public final class Compaction extends OptimizeBuilder<Compaction> {
    private boolean full;

    private Compaction(DeltaTable table) {
        super(table);
        arrangeBy(this::layout);
    }

    /** Starts a compaction of the whole table. Nothing happens before {@link #run}. */
    public static Compaction of(DeltaTable table) {
        return new Compaction(table);
    }

    /** In a clustered table, rewrites the files that are clustered already too, as after a change of its columns. */
    public Compaction full() {
        full = true;
        return this;
    }

    private Layout layout(TableState state, Goal goal) {
        List<ColumnPath> columns = Clustering.columns(state);
        if (!columns.isEmpty()) {
            return ClusteringProvider.find().layout(goal, columns, full);
        }
        if (full) {
            throw new InvalidCallException(
                    "A full run needs a clustered table or the columns of a Z-order, from ZOrder.of(...).");
        }
        return new BinPacking(goal);
    }
}
