/** The one scan: prune files, row groups and pages; decode; apply deletion vectors; filter; project. */
@Internal
@NullMarked
package dev.silt.table.scan;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
