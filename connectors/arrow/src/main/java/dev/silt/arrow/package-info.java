/**
 * Writes Arrow data to tables with {@link dev.silt.arrow.ArrowInput}, and reads scans as Arrow with
 * {@link dev.silt.arrow.ArrowOutput}.
 */
@NullMarked
package dev.silt.arrow;

import org.jspecify.annotations.NullMarked;
