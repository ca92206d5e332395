/** How well a table is laid out, from its log alone. Start at {@link dev.silt.compaction.health.Inspection}. */
@NullMarked
package dev.silt.compaction.health;

import org.jspecify.annotations.NullMarked;
