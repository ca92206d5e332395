/**
 * Converts a folder of Parquet files to a Delta table. Start at
 * {@link dev.silt.table.operations.convert.ConvertOperation}.
 */
@Internal
@NullMarked
package dev.silt.table.operations.convert;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
