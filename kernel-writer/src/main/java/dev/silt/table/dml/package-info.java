/**
 * Runs DELETE, UPDATE and MERGE, and finds the rows that an overwrite replaces.
 *
 * <p>Start at {@code RowEditor}. It asks a {@code RowChange}, which is a {@code FilteredChange} or a {@code Merge},
 * which rows of each file change. {@code FileEdits} then writes deletion vectors or rewrites the files.
 */
@Internal
@NullMarked
package dev.silt.table.dml;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
