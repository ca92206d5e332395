/** The one write path: rows are split by partition, ordered, and stored in files of the target size. It commits nothing. */
@Internal
@NullMarked
package dev.silt.table.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
