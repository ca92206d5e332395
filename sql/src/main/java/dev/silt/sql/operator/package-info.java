/** Grouping, aggregation and ordering of batches, in parallel and inside the memory budget. */
@Internal
@NullMarked
package dev.silt.sql.operator;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
