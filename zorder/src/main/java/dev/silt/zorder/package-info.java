/**
 * Z-order and liquid clustering, which lay out files so that they prune well on each of several columns.
 *
 * <p>Users start at {@link dev.silt.zorder.ZOrder}. Inside, {@code ZOrderLayout} picks the files, {@code Curve} fits a
 * curve to a sample of their rows, and {@code CubeWriter} sorts the rows along it.
 */
@NullMarked
package dev.silt.zorder;

import org.jspecify.annotations.NullMarked;
