/**
 * Finds and repairs damage to a table. Start at {@link dev.silt.compaction.verify.Verify} and
 * {@link dev.silt.compaction.verify.Repair}.
 */
@NullMarked
package dev.silt.compaction.verify;

import org.jspecify.annotations.NullMarked;
