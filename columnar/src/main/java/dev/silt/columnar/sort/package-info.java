/** Sorting rows inside a memory budget. */
@Internal
@NullMarked
package dev.silt.columnar.sort;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
