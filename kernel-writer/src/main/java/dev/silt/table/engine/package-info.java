/**
 * An engine for Delta Kernel that needs no Hadoop: Kernel's default handlers over Silt's storage and Parquet. Start at
 * {@code StorageEngine}.
 */
@Internal
@NullMarked
package dev.silt.table.engine;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
