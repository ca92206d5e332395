/** A table's partitioning, order and properties as a caller asks for them, and their rules. */
@Internal
@NullMarked
package dev.silt.table.operations.definition;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
