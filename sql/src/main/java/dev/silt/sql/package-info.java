/** Runs Spark's SQL statements on Delta tables. Start from {@link dev.silt.sql.SqlSession}. */
@NullMarked
package dev.silt.sql;

import org.jspecify.annotations.NullMarked;
