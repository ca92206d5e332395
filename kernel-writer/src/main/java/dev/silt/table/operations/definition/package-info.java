/**
 * Validates the partitioning, sort order, clustering and properties that a caller asks for, and turns them into table
 * metadata. Start at {@link dev.silt.table.operations.definition.TableDefinition}.
 */
@Internal
@NullMarked
package dev.silt.table.operations.definition;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
