/**
 * The implementations behind the builders of {@code dev.silt.table}, with one subpackage for each operation. This
 * package itself holds only {@link dev.silt.table.operations.JavaRows}, which they share.
 */
@Internal
@NullMarked
package dev.silt.table.operations;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
