/** Reads deletion vectors ({@code DeletedRows}) and writes them ({@code DeletionVectorWriter}) in Delta's format. */
@Internal
@NullMarked
package dev.silt.table.deletes;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
