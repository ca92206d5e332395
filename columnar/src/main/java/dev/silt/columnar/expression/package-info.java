/**
 * Expressions as immutable, serialisable trees. Start at {@link dev.silt.columnar.expression.Expressions}. An
 * expression means what the same SQL means in Spark, in ANSI mode and UTC.
 */
@NullMarked
package dev.silt.columnar.expression;

import org.jspecify.annotations.NullMarked;
