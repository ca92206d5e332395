/** Binds an expression to a schema, and then evaluates it on batches or tests it against bounds. */
@Internal
@NullMarked
package dev.silt.columnar.eval;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
