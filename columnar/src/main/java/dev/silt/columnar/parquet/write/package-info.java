/** Writes Parquet: rows are encoded a stripe at a time, their columns in parallel, into files of a target size. */
@Internal
@NullMarked
package dev.silt.columnar.parquet.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
