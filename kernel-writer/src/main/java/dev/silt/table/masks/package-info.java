/**
 * Masks personal data before it is stored, and keeps it out of the history and of errors. Start at
 * {@link dev.silt.table.masks.Masking}.
 */
@Internal
@NullMarked
package dev.silt.table.masks;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
