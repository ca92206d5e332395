/** Delta tables from plain Java. Start at {@link dev.silt.table.DeltaTable}. */
@NullMarked
package dev.silt.table;

import org.jspecify.annotations.NullMarked;
