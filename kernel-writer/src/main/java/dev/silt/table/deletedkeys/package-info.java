/** The stored record of the keys that sequenced merges have deleted. docs/reference/deleted-keys.md defines its format. */
@Internal
@NullMarked
package dev.silt.table.deletedkeys;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
