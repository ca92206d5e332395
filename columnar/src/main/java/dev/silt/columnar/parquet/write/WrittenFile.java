package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.vector.ColumnPath;
import java.util.Map;

/**
 * A finished file.
 *
 * @param columns in schema order, the bounds of each leaf outside arrays and maps, and the nulls of each outermost array
 *     and map. Bounds are exact, except that long strings and binary values are widened; with a NaN there are none.
 */
public record WrittenFile(long bytes, long rows, Map<ColumnPath, Bounds> columns) {}
