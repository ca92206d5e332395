/** Operations on whole vectors, and the one home of the order of NaN, -0.0 and UTF-8. */
@Internal
@NullMarked
package dev.silt.columnar.compute;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
