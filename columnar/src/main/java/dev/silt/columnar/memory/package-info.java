/** The memory budget, and the files that take what does not fit in it. */
@Internal
@NullMarked
package dev.silt.columnar.memory;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
