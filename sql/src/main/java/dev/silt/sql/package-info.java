/**
 * Runs Spark's SQL statements on Delta tables. Start from {@link dev.silt.sql.SqlSession}.
 *
 * <p>A statement is parsed in {@code parser}. A query is then planned into the steps of {@code plan}, which run on the
 * operators of {@code operator}. Other statements call the library's own operations.
 */
@NullMarked
package dev.silt.sql;

import org.jspecify.annotations.NullMarked;
