/** Z-order: files that prune well on each of several columns. */
@NullMarked
package dev.silt.zorder;

import org.jspecify.annotations.NullMarked;
