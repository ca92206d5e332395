/** Deletes the files that no version inside the retention needs. Start at {@link dev.silt.compaction.vacuum.Vacuum}. */
@NullMarked
package dev.silt.compaction.vacuum;

import org.jspecify.annotations.NullMarked;
