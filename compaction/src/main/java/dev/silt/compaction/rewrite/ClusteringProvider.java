package dev.silt.compaction.rewrite;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.vector.ColumnPath;
import java.util.List;
import java.util.ServiceLoader;

/** Supplies the layout of clustered tables. Found through {@link ServiceLoader}. */
public interface ClusteringProvider {
    /** With {@code full}, it rewrites the files that are clustered already too. */
    Layout layout(RewriteSettings goal, List<ColumnPath> columns, boolean full);

    static ClusteringProvider find() {
        return ServiceLoader.load(ClusteringProvider.class, ClusteringProvider.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new UnsupportedFeatureException(
                                "The table is clustered, so compacting it needs dev.silt:silt-zorder. Add that artifact to the classpath."));
    }
}
