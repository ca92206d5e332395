package dev.silt.zorder;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.ClusteringProvider;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.RewriteSettings;
import java.util.List;

/**
 * Liquid clustering along the Z-order curve. It tags files as Spark does, so neither engine clusters the other's files
 * again.
 */
@Internal
public final class LiquidClustering implements ClusteringProvider {
    @Override
    public Layout layout(RewriteSettings goal, List<ColumnPath> columns, boolean full) {
        return new ZOrderLayout(goal, columns, full, CubeTags.LIQUID);
    }
}
