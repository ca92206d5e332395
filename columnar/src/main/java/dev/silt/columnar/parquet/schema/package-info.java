/** Delta schemas as Parquet schemas, and back. */
@Internal
@NullMarked
package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
