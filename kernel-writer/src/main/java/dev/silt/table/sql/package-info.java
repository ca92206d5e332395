/** SQL text to expressions, schemas and sort orders, and back. Statements and queries belong to the sql module. */
@Internal
@NullMarked
package dev.silt.table.sql;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
