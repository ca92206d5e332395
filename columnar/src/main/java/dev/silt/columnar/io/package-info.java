/** Files as the formats see them, whatever stores them. */
@Internal
@NullMarked
package dev.silt.columnar.io;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
