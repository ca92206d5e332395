/**
 * Parses SQL text into expressions, schemas and sort orders, and prints them back. Start at {@code Sql}. Statements and
 * queries are parsed in the sql module.
 */
@Internal
@NullMarked
package dev.silt.table.sql;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
