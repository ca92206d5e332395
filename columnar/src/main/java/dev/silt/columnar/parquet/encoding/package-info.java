/** Parquet's value encodings and page compression, over primitive arrays. */
@Internal
@NullMarked
package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
