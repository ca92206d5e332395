/** Where a table's files are kept: the contract that every store meets, and local disk. */
@Internal
@NullMarked
package dev.silt.table.storage;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
