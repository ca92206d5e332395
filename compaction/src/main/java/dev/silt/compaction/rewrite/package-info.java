/** Planning and executing the rewrite of files. A {@link dev.silt.compaction.rewrite.Layout} picks the files and their new shape. */
@Internal
@NullMarked
package dev.silt.compaction.rewrite;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
