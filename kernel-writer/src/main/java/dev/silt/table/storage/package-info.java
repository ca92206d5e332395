/**
 * Access to a table's files: the {@link dev.silt.table.storage.Storage} interface, which is the place to start, and its
 * implementation for local disk. Object stores build on the subpackage {@code object}.
 */
@Internal
@NullMarked
package dev.silt.table.storage;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
