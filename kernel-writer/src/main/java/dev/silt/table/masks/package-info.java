/** Masks personal data before it is stored, and keeps it out of the history and of errors. */
@Internal
@NullMarked
package dev.silt.table.masks;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
