package dev.silt.sql.plan;

import dev.silt.columnar.expression.Expression;
import dev.silt.sql.operator.Accumulator;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate as one accumulator over some arguments.
 *
 * @param arguments a row counts unless the first is null
 * @param distinct the values of which each combination counts once in a group, or none
 */
record AggregateCall(Supplier<Accumulator> accumulator, List<Expression> arguments, List<Expression> distinct) {}
