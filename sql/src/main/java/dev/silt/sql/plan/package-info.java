/** The nodes of a query plan, with their names resolved and their types known. Start at {@code Step}. */
@Internal
@NullMarked
package dev.silt.sql.plan;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
