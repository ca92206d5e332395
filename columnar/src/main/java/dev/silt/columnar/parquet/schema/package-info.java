/**
 * Converts between Delta and Parquet schemas. Start at {@code WriteSchema} for files that Silt writes, and at
 * {@code FileSchema} and {@code StoredType} for files that it reads.
 */
@Internal
@NullMarked
package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
