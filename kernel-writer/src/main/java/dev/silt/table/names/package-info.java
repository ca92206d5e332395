/** Tells names from folders, finds the catalog behind a name, and keeps a catalog in a folder. */
@Internal
@NullMarked
package dev.silt.table.names;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
