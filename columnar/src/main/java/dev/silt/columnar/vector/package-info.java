/** Column batches: Arrow's shape on heap arrays. */
@NullMarked
package dev.silt.columnar.vector;

import org.jspecify.annotations.NullMarked;
