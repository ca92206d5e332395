/**
 * Writes data files for every operation: rows are split by partition, sorted if the table asks, and stored as Parquet
 * files of the target size. Nothing here commits. Start at {@code TableWriter}.
 */
@Internal
@NullMarked
package dev.silt.table.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
