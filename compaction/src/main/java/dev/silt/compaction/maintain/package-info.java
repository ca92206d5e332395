/** All routine upkeep of many tables in one call. Start from {@link dev.silt.compaction.maintain.Maintenance}. */
@NullMarked
package dev.silt.compaction.maintain;

import org.jspecify.annotations.NullMarked;
