/** Creates an empty table. */
@Internal
@NullMarked
package dev.silt.table.operations.create;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
