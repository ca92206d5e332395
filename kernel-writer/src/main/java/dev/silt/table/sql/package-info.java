/** SQL text to statements, expressions, schemas and sort orders, and back. */
@Internal
@NullMarked
package dev.silt.table.sql;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
