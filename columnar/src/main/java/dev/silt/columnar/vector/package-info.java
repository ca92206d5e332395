/**
 * Column batches, laid out as in Arrow but on heap arrays. Start at {@link dev.silt.columnar.vector.Batch} and
 * {@link dev.silt.columnar.vector.Vector}. Build vectors with a {@link dev.silt.columnar.vector.VectorBuilder}, and
 * implement {@link dev.silt.columnar.vector.Input} to give batches to a write.
 */
@NullMarked
package dev.silt.columnar.vector;

import org.jspecify.annotations.NullMarked;
