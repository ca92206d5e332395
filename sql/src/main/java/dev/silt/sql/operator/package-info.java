/**
 * The operators that run a query's steps on batches, in parallel and within the memory budget. Start at
 * {@code GroupedRows} for aggregation, {@code SortedRows} for ordering and {@code MappedRows} for per-batch work.
 */
@Internal
@NullMarked
package dev.silt.sql.operator;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
