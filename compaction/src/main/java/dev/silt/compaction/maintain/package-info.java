/**
 * Compacts, checkpoints and vacuums many tables in one call. Start at {@link dev.silt.compaction.maintain.Maintenance}.
 */
@NullMarked
package dev.silt.compaction.maintain;

import org.jspecify.annotations.NullMarked;
