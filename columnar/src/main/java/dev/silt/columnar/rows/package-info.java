/**
 * Java objects to batches, and batches to records and beans.
 *
 * <p>{@link Encoder} is the one conversion. It takes rows that share a {@link RowType} apart a column at a time, and any
 * others, such as maps, as {@link Entries}. A connector teaches it another library's objects with a {@link RowFormat}.
 */
@Internal
@NullMarked
package dev.silt.columnar.rows;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
