package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.ClusteringProvider;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.RewriteSettings;
import dev.silt.table.DeltaTable;
import dev.silt.table.log.TableState;
import dev.silt.table.write.Clustering;
import java.util.List;

/**
 * Delta's {@code OPTIMIZE}: packs small files into files of the target size, in the table's sort order, and splits
 * oversized ones. Files of about the right size and Z-ordered files stay as they are, unless 5% or more of their rows
 * are deleted. In a table with liquid clustering, it clusters the files that are not clustered yet, which needs
 * {@code silt-zorder} on the class path.
 *
 * <p>{@link OptimizeBuilder} has the options, and says what happens when another writer commits meanwhile.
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

    /**
     * Also rewrites the files that are already clustered, as is needed after a change of the clustering columns.
     * {@link #run} then throws {@link InvalidCallException} if the table is not clustered.
     */
    public Compaction full() {
        full = true;
        return this;
    }

    private Layout layout(TableState state, RewriteSettings goal) {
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
