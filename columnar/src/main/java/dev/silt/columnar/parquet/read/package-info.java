/** Reads Parquet files into batches: footer, row groups, column chunks, pages, values. */
@Internal
@NullMarked
package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
