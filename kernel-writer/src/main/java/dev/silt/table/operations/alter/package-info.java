/**
 * ALTER TABLE: changes a table's columns, constraints, properties and clustering. Start at
 * {@link dev.silt.table.operations.alter.AlterOperation}.
 */
@Internal
@NullMarked
package dev.silt.table.operations.alter;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
