/**
 * Memory limits and spilling. {@code MemoryBudget} bounds what operations hold together, and {@code HeapLimit} bounds
 * one row. {@code SpillFile} takes what does not fit, and {@code BytePool} and {@code Recycler} pool buffers.
 */
@Internal
@NullMarked
package dev.silt.columnar.memory;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
