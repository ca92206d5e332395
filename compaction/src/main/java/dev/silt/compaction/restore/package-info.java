/** Takes a table back to an earlier version. Start at {@link dev.silt.compaction.restore.Restore}. */
@NullMarked
package dev.silt.compaction.restore;

import org.jspecify.annotations.NullMarked;
