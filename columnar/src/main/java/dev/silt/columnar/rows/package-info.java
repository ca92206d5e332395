/** Java records and maps to batches, and batches to records. */
@NullMarked
package dev.silt.columnar.rows;

import org.jspecify.annotations.NullMarked;
