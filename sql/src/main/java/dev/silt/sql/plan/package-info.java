/** The steps that give a query's rows, with their types known and their names resolved. */
@Internal
@NullMarked
package dev.silt.sql.plan;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
