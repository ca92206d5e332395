/** Expressions as immutable, serialisable trees. They mean what the same SQL means in Spark, in ANSI mode and UTC. */
@NullMarked
package dev.silt.columnar.expression;

import org.jspecify.annotations.NullMarked;
