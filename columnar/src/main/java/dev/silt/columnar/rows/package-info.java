/** Java records and maps to batches, and batches to records. */
@Internal
@NullMarked
package dev.silt.columnar.rows;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
