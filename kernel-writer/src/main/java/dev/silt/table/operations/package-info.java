/** What the operations share. Each operation has a folder of its own below this one. */
@Internal
@NullMarked
package dev.silt.table.operations;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
