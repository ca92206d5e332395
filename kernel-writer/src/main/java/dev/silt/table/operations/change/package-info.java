/**
 * Merges, updates and deletes. Start at {@link dev.silt.table.operations.change.ChangeOperation}. The work on rows is
 * in {@code dev.silt.table.dml}.
 */
@Internal
@NullMarked
package dev.silt.table.operations.change;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
