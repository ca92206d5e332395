/** Writes Parquet: row groups are encoded in parallel, a column at a time, into files of a target size. */
@Internal
@NullMarked
package dev.silt.columnar.parquet.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
