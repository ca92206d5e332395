/** Reads the change data feed. */
@Internal
@NullMarked
package dev.silt.table.operations.changefeed;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
