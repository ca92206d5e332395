package dev.silt.sql.plan;

import dev.silt.columnar.expression.Expression;
import dev.silt.sql.operator.Accumulator;
import java.util.List;
import java.util.function.Supplier;

/**
 * A bound aggregate: an accumulator and its arguments.
 *
 * @param arguments the accumulator's inputs. A row is skipped if the first is null.
 * @param distinct the values of a DISTINCT aggregate, of which each combination counts once in a group, or else empty
 */
record AggregateCall(Supplier<Accumulator> accumulator, List<Expression> arguments, List<Expression> distinct) {}
