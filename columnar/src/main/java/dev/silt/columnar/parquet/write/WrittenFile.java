package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.vector.ColumnPath;
import java.util.Map;

/**
 * The size and statistics of a finished file.
 *
 * @param columns in schema order, the bounds of each leaf outside arrays and maps, and the null count of each
 *     outermost array and map. Bounds are exact, except that those of long strings and binary values are truncated. A
 *     column with a NaN has none.
 */
public record WrittenFile(long bytes, long rows, Map<ColumnPath, Bounds> columns) {}
