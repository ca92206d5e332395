/** Appends and overwrites. */
@Internal
@NullMarked
package dev.silt.table.operations.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
