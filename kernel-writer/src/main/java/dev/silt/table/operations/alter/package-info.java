/** Changes a table's columns, constraints, properties and clustering. */
@Internal
@NullMarked
package dev.silt.table.operations.alter;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
