package dev.silt.sql.plan;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.Kind;
import dev.silt.sql.operator.Accumulator;
import dev.silt.sql.operator.Count;
import dev.silt.sql.operator.DoubleSum;
import dev.silt.sql.operator.ExactSum;
import dev.silt.sql.operator.MinMax;
import dev.silt.sql.operator.MinMaxBy;
import dev.silt.sql.operator.Variance;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark's aggregate functions, with its types for their arguments and results. */
public final class AggregateFunctions {
    private static final Set<String> NAMES = Set.of(
            "any",
            "any_value",
            "avg",
            "bool_and",
            "bool_or",
            "count",
            "count_if",
            "every",
            "first",
            "first_value",
            "last",
            "last_value",
            "max",
            "max_by",
            "mean",
            "min",
            "min_by",
            "some",
            "std",
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "sum",
            "var_pop",
            "var_samp",
            "variance",
            Sql.FILTER);
    private static final Expression ROW = Expressions.column(Numbered.COLUMN);

    private final Call call;
    private final List<Expression> arguments;
    private final boolean distinct;
    private final @Nullable Expression filter;
    private final StructType input;

    private AggregateFunctions(Call call, @Nullable Expression filter, StructType input) {
        this.call = call;
        this.input = input;
        List<Expression> given = call.arguments();
        distinct = given.size() == 1
                && given.get(0) instanceof Call inner
                && inner.name().equals(Sql.DISTINCT);
        // A DISTINCT aggregate is computed from its distinct values alone, so fold the FILTER into them as a CASE.
        arguments = distinct
                ? given.get(0).arguments().stream()
                        .map(value -> filtered(filter, value))
                        .toList()
                : given;
        this.filter = distinct ? null : filter;
    }

    public static boolean isAggregate(Expression expression) {
        return expression instanceof Call call && NAMES.contains(call.name());
    }

    public static boolean hasAggregate(Expression expression) {
        return isAggregate(expression) || expression.arguments().stream().anyMatch(AggregateFunctions::hasAggregate);
    }

    /** Returns the expression, or throws if it has an aggregate. */
    public static Expression refuseIn(String place, Expression expression) {
        if (hasAggregate(expression)) {
            throw new InvalidCallException(
                    "An aggregate cannot stand in " + place + ", as it does in " + expression + ".");
        }
        return expression;
    }

    /** Chooses the accumulator and its arguments for an aggregate over rows of {@code input}. */
    static AggregateCall bind(Call aggregate, StructType input) {
        Call call = unfiltered(aggregate);
        Expression filter = call.equals(aggregate)
                ? null
                : refuseIn("a FILTER", aggregate.arguments().get(1));
        if (filter != null) {
            Evaluator.bindCondition(filter, input);
        }
        call.arguments().forEach(argument -> refuseIn("another aggregate", argument));
        return new AggregateFunctions(call, filter, input).bind();
    }

    /**
     * Returns the expression for the aggregate's final value, which for a standard deviation is the variance's root.
     */
    static Expression finish(Call aggregate, Expression accumulated) {
        return unfiltered(aggregate).name().startsWith("std") ? Expressions.call("sqrt", accumulated) : accumulated;
    }

    private static Call unfiltered(Call aggregate) {
        if (!aggregate.name().equals(Sql.FILTER)) {
            return aggregate;
        }
        List<Expression> parts = aggregate.arguments();
        if (parts.size() == 2
                && parts.get(0) instanceof Call inner
                && isAggregate(inner)
                && !inner.name().equals(Sql.FILTER)) {
            return inner;
        }
        throw new InvalidCallException("FILTER can only follow an aggregate.");
    }

    private AggregateCall bind() {
        String name = call.name();
        return switch (name) {
            case "count" -> count();
            case "count_if" -> of(Count::new, condition());
            case "sum" -> sum(false);
            case "avg", "mean" -> sum(true);
            case "min", "max" -> extreme(only(), name.equals("max"));
            case "bool_and", "every" -> extreme(condition(), false);
            case "bool_or", "any", "some" -> extreme(condition(), true);
            case "min_by", "max_by" -> {
                requireArguments(2, 2);
                yield pick(arguments.get(1), name.equals("max_by"));
            }
            case "first", "first_value", "any_value", "last", "last_value" -> byPosition(name.startsWith("last"));
            default -> of(() -> new Variance(!name.endsWith("_pop")), number().cast(DoubleType.DOUBLE));
        };
    }

    private AggregateCall count() {
        requireArguments(1, Integer.MAX_VALUE);
        List<Expression> present = new ArrayList<>();
        for (Expression argument : arguments) {
            if (!(argument instanceof Literal) || Project.isUntyped(argument)) {
                present.add(argument.isNotNull());
            }
        }
        return of(Count::new, Expressions.and(present));
    }

    private AggregateCall sum(boolean mean) {
        Expression value = number();
        DataType type = typeOf(value);
        return type instanceof DecimalType || (!mean && Cast.isIntegral(Kind.of(type)))
                ? of(() -> new ExactSum(type, mean), value)
                : of(() -> new DoubleSum(mean), value.cast(DoubleType.DOUBLE));
    }

    private AggregateCall extreme(Expression value, boolean largest) {
        DataType type = Steps.bindKey(value, input, "compare").type();
        Kind kind = Kind.of(type);
        return kind.isBytes() || kind.isNested()
                ? of(() -> new MinMaxBy(type, largest), value)
                : of(() -> new MinMax(type, largest), value);
    }

    private AggregateCall byPosition(boolean last) {
        requireArguments(1, 2);
        Object ignoreNulls =
                arguments.size() == 1 ? false : arguments.get(1) instanceof Literal flag ? flag.value() : null;
        if (!(ignoreNulls instanceof Boolean ignore) || distinct) {
            throw new InvalidCallException(
                    call.name() + " takes a value and optionally TRUE to ignore nulls, and no DISTINCT.");
        }
        return pick(ignore ? Expressions.call("case", arguments.get(0).isNotNull(), ROW) : ROW, last);
    }

    private AggregateCall pick(Expression key, boolean largest) {
        Steps.bindKey(key, input.add(Numbered.COLUMN, LongType.LONG), "compare");
        DataType type = typeOf(arguments.get(0));
        return of(() -> new MinMaxBy(type, largest), key, arguments.get(0));
    }

    private AggregateCall of(Supplier<Accumulator> accumulator, Expression... values) {
        return new AggregateCall(
                accumulator,
                Stream.of(values).map(value -> filtered(filter, value)).toList(),
                distinct ? arguments : List.of());
    }

    private static Expression filtered(@Nullable Expression filter, Expression value) {
        return filter == null ? value : Expressions.call("case", filter, value);
    }

    private Expression number() {
        Expression value = only();
        Kind kind = Kind.of(typeOf(value));
        if (!Cast.isNumeric(kind) && kind != Kind.STRING) {
            throw wrongType("a number");
        }
        return value;
    }

    private Expression condition() {
        if (!Project.isUntyped(only()) && !(typeOf(only()) instanceof BooleanType)) {
            throw wrongType("a BOOLEAN");
        }
        return only().cast(BooleanType.BOOLEAN);
    }

    private Expression only() {
        requireArguments(1, 1);
        return arguments.get(0);
    }

    private void requireArguments(int least, int most) {
        if (arguments.size() < least || arguments.size() > most) {
            throw new InvalidCallException(
                    "In " + call + ": " + call.name() + " takes " + (least == most ? "" : "at least ")
                            + least + (least == 1 ? " argument" : " arguments")
                            + (most == least || most == Integer.MAX_VALUE ? "." : " and at most " + most + "."));
        }
    }

    private DataType typeOf(Expression value) {
        return Evaluator.bind(value, input).type();
    }

    private SiltException wrongType(String wanted) {
        return new InvalidCallException("In " + call + ": " + call.name() + " takes " + wanted + ", not "
                + TypeNames.withArticle(typeOf(only())) + ".");
    }
}
