package dev.silt.zorder;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tags on an add action that name the file's cube and the columns by which the cube is ordered. Liquid clustering
 * uses Spark's tags, and Z-order has Silt's own.
 */
enum CubeTags {
    ZORDER(BinPacking.ZORDER_TAGS + "cube", BinPacking.ZORDER_TAGS + "columns", null),
    LIQUID("ZCUBE_ID", "ZCUBE_ZORDER_BY", "liquid");

    private final String cubeTag;
    private final String columnsTag;
    private final @Nullable String provider;

    CubeTags(String cubeTag, String columnsTag, @Nullable String provider) {
        this.cubeTag = cubeTag;
        this.columnsTag = columnsTag;
        this.provider = provider;
    }

    DataFile mark(DataFile file, String cube, String columns) {
        return file.withTags(Map.of(columnsTag, columns, cubeTag, cube)).withClusteringProvider(provider);
    }

    String text(List<ColumnPath> columns) {
        return Json.write(columns.stream()
                .map(column -> this == ZORDER
                        ? column.names()
                        : column.names().stream().map(TypeNames::identifier).collect(Collectors.joining(".")))
                .toList());
    }

    /** A file's cube if it is ordered by these columns, and otherwise null. */
    @Nullable
    String cube(DataFile file, String columns) {
        return columns.equals(file.tags().get(columnsTag)) ? file.tags().get(cubeTag) : null;
    }

    /** Whether a run may rewrite a file. A new choice of clustering columns applies to old cubes only in a full run. */
    boolean mayRewrite(DataFile file, String columns, boolean forced) {
        if (provider == null || file.clusteringProvider() == null) {
            return true;
        }
        return provider.equals(file.clusteringProvider()) && (forced || cube(file, columns) != null);
    }
}
