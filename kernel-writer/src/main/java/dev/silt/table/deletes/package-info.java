/** Deletion vectors: the rows of a data file that no longer count. */
@Internal
@NullMarked
package dev.silt.table.deletes;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
