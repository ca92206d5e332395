/** Which schemas a table may have, how they grow, and how incoming batches are made to fit them. */
@Internal
@NullMarked
package dev.silt.table.schema;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
