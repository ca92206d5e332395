/**
 * Silt's API for creating, writing, changing and reading Delta tables. Start at {@link dev.silt.table.DeltaTable},
 * whose methods return the builders of this package. A {@link dev.silt.table.SiltContext} configures storage, catalogs,
 * threads and memory.
 *
 * <p>A builder does nothing to the table until its last call, such as {@code run()}. Builders are not thread-safe.
 */
@NullMarked
package dev.silt.table;

import org.jspecify.annotations.NullMarked;
