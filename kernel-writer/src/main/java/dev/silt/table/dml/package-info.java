/** What the operations that replace rows share: finding the files, rewriting them, and taking back what is not committed. */
@Internal
@NullMarked
package dev.silt.table.dml;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
