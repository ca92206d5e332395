/**
 * Stores the keys that sequenced merges have deleted, so that a late event cannot insert them again. Start at {@code
 * DeletedKeyStore}. docs/reference/deleted-keys.md defines the format.
 */
@Internal
@NullMarked
package dev.silt.table.deletedkeys;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
