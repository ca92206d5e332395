/**
 * Sorts rows within a memory budget. Start at {@code Sorter}: it buffers rows in a {@code RowStore}, orders them with
 * {@code RadixSort}, spills runs as {@code SpilledRows} and merges those with {@code RunMerger}.
 */
@Internal
@NullMarked
package dev.silt.columnar.sort;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
