package dev.silt.zorder;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.ClusteringProvider;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
import java.util.List;

/** Clusters a table along the Z-order curve, and marks the files as Spark marks its own, so that each leaves the other's alone. */
@Internal
public final class LiquidClustering implements ClusteringProvider {
    @Override
    public Layout layout(Goal goal, List<ColumnPath> columns, boolean full) {
        return new ZOrderLayout(goal, columns, full, CubeMarks.LIQUID);
    }
}
