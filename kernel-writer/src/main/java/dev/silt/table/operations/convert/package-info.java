/** Makes a folder of Parquet files a table. */
@Internal
@NullMarked
package dev.silt.table.operations.convert;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
