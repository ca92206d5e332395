/** Parallel work inside one operation. */
@Internal
@NullMarked
package dev.silt.columnar.task;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
