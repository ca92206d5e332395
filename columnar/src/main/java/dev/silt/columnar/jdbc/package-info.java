/** Writes the result of a JDBC query to a table. Start at {@link dev.silt.columnar.jdbc.JdbcInput}. */
@NullMarked
package dev.silt.columnar.jdbc;

import org.jspecify.annotations.NullMarked;
