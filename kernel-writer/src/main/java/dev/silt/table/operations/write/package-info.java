/** Appends and overwrites. Start at {@link dev.silt.table.operations.write.WriteOperation}. */
@Internal
@NullMarked
package dev.silt.table.operations.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
