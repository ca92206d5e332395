/** The result of a JDBC query as rows to write. */
@NullMarked
package dev.silt.columnar.jdbc;

import org.jspecify.annotations.NullMarked;
