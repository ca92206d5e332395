/**
 * Converts Java objects to batches, and batches to records and beans.
 *
 * <p>For writing, start at {@link Encoder}. It reads rows that share a {@link RowType} a column at a time, and any
 * others, such as maps, as {@link Entries}. A connector adds another library's objects with a {@link RowFormat}. For
 * reading, start at {@link RecordReader}.
 */
@Internal
@NullMarked
package dev.silt.columnar.rows;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
