/**
 * Chooses the files that a compaction rewrites, and rewrites them. Start at {@link dev.silt.compaction.rewrite.Layout},
 * and its implementation {@link dev.silt.compaction.rewrite.BinPacking}.
 */
@Internal
@NullMarked
package dev.silt.compaction.rewrite;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
