package dev.silt.columnar.eval;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Derives filters on generated columns from a filter on their source columns, so that a filter on {@code ts} prunes the
 * partitions of {@code date(ts)}.
 *
 * <p>Spark computes such a column in its session's time zone, which the table does not record. The derived filters are
 * therefore wide enough to hold in every zone.
 */
public final class GeneratedFilters {
    private static final List<String> CALENDAR_FIELDS = List.of("year", "month", "day", "hour");
    private static final Set<String> OF_THE_DATE =
            Set.of("year", "quarter", "month", "day", "dayofmonth", "dayofyear", "dayofweek", "weekday", "weekofyear");
    private static final String SORTABLE_PATTERN = "yyyy(\\W?MM(\\W?dd((\\W?|'T')HH(\\W?mm(\\W?ss)?)?)?)?)?";

    /** The largest offset of any time zone from UTC. */
    private static final long MAX_OFFSET_MICROS = Duration.ofHours(14).toNanos() / 1000;

    private final Binder binder;
    private final List<Generated> generated = new ArrayList<>();

    private record Generated(Expression column, Expression formula, Node node) {
        boolean dependsOnlyOn(ColumnNode source) {
            return node.columns.equals(source.columns) && (source.kind == Kind.TIMESTAMP || !dependsOnZone());
        }

        boolean dependsOnZone() {
            return usesTimestamp(node) || formula.toString().contains("unix");
        }

        private static boolean usesTimestamp(Node node) {
            return node.kind == Kind.TIMESTAMP || node.arguments.stream().anyMatch(Generated::usesTimestamp);
        }

        /** Evaluates the generation expression on values of its only source column. Returns null if that fails. */
        @Nullable
        Vector at(Vector source) {
            try {
                Frame frame = new Frame(source.size(), unused -> source);
                return node.evaluate(frame, frame.allRows());
            } catch (EvaluationException e) {
                return null;
            }
        }

        /**
         * Widens a condition to accept null for a string or binary column, since Delta stores an empty partition value
         * as null.
         */
        Expression orStoredAsNull(Expression condition) {
            return node.kind == Kind.STRING || node.kind == Kind.BINARY ? condition.or(column.isNull()) : condition;
        }
    }

    private GeneratedFilters(Map<String, Expression> formulas, StructType schema) {
        binder = new Binder(new Names(schema, false));
        formulas.forEach((name, formula) -> {
            Expression column = Expressions.column(name);
            Node node = bindOrNull(formula);
            if (node != null && node.type.equals(binder.value(column).type) && !node.kind.isNested()) {
                generated.add(new Generated(column, formula, node));
            }
        });
    }

    /**
     * Returns a condition on the generated columns alone that is true for every row that the filter matches, or TRUE if
     * none can be derived. Generation expressions that Silt cannot evaluate are ignored.
     *
     * @param formulas each generated column's expression, by the column's name
     */
    public static Expression implied(Expression filter, Map<String, Expression> formulas, StructType schema) {
        return new GeneratedFilters(formulas, schema).implied(filter);
    }

    private @Nullable Node bindOrNull(Expression formula) {
        try {
            return binder.value(formula);
        } catch (SiltException e) {
            return null;
        }
    }

    private Expression implied(Expression filter) {
        List<Expression> parts = new ArrayList<>(List.of(implied(binder.condition(filter), true)));
        for (Expression conjunct : ExpressionTrees.conjuncts(filter)) {
            for (Generated target : generated) {
                Expression rewritten = replace(conjunct, target);
                if (!target.dependsOnZone()
                        && !rewritten.equals(conjunct)
                        && binder.value(rewritten).columns.equals(binder.value(target.column).columns)) {
                    parts.add(target.orStoredAsNull(rewritten));
                }
            }
        }
        return all(parts);
    }

    /**
     * Substitutes the generated column for its expression. A generated date also replaces its source column in
     * functions that use only the date, such as {@code year}.
     */
    private Expression replace(Expression expression, Generated target) {
        if (expression.equals(target.formula) && !target.node.columns.isEmpty()) {
            return target.column;
        } else if (expression instanceof Call call) {
            if (OF_THE_DATE.contains(call.name())
                    && target.formula instanceof Conversion cast
                    && target.node.kind == Kind.DATE
                    && binder.value(cast.value()) instanceof ColumnNode source
                    && isSource(call.arguments().get(0), source)) {
                return Expressions.call(call.name(), target.column);
            }
        }
        return Rewrite.arguments(expression, argument -> replace(argument, target));
    }

    /** Returns a condition on the generated columns that holds whenever {@code condition} has this truth value. */
    private Expression implied(Node condition, boolean truth) {
        if (condition instanceof Negation) {
            return implied(condition.arguments.get(0), !truth);
        }
        if (condition instanceof Junction junction) {
            List<Expression> parts = condition.arguments.stream()
                    .map(part -> implied(part, truth))
                    .toList();
            return junction.isOr != truth
                    ? all(parts)
                    : parts.contains(Expressions.TRUE) ? Expressions.TRUE : Expressions.or(parts);
        }
        if (!truth
                || condition.arguments.isEmpty()
                || !(condition.arguments.get(0) instanceof ColumnNode source)
                || source.kind.isFloating()) {
            return Expressions.TRUE;
        }
        if (condition instanceof NullTest) {
            return fromMembers(source, Vector.repeat(source.type, null, 1));
        }
        if (condition instanceof ValueTest test) {
            Vector members = source.kind == Kind.TIMESTAMP ? null : test.matcher.members(source.type);
            return members != null
                    ? fromMembers(source, members)
                    : all(List.of(fromBound(source, test.matcher, false), fromBound(source, test.matcher, true)));
        }
        return Expressions.TRUE;
    }

    private Expression fromMembers(ColumnNode source, Vector members) {
        List<Expression> parts = new ArrayList<>();
        for (Generated target : generated) {
            Vector results = target.dependsOnlyOn(source) ? target.at(members) : null;
            if (results != null) {
                Expression in = target.column.in(IntStream.range(0, results.size())
                        .mapToObj(results::get)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
                parts.add(results.nullCount() > 0 ? in.or(target.column.isNull()) : target.orStoredAsNull(in));
            }
        }
        return all(parts);
    }

    private Expression fromBound(ColumnNode source, ValueMatcher matcher, boolean upper) {
        Vector end = inAnyZone(matcher.end(source.type, upper), upper);
        if (end == null) {
            return Expressions.TRUE;
        }
        List<Expression> parts = new ArrayList<>(List.of(fromCalendarFields(source, end, upper, 0)));
        for (Generated target : generated) {
            Vector bound = target.dependsOnlyOn(source) ? inAnyZone(target.at(end), upper) : null;
            Object limit = bound == null ? null : bound.get(0);
            if (limit != null && isMonotone(target.node)) {
                parts.add(target.orStoredAsNull(upper ? target.column.atMost(limit) : target.column.atLeast(limit)));
            } else if (limit instanceof String text
                    && isSortableFormat(target, source)
                    && Character.isDigit(text.charAt(0))) {
                // Years past 9999 start with a plus sign, which sorts before the digits.
                parts.add(
                        upper
                                ? target.column.atMost(text)
                                : target.column.atLeast(text).or(target.column.lessThan("0")));
            }
        }
        return all(parts);
    }

    /**
     * Bounds the generated columns (year, month, day, hour) as a tuple in lexicographic order, starting at index
     * {@code field} and stopping at the first that the table lacks.
     */
    private Expression fromCalendarFields(ColumnNode source, Vector end, boolean upper, int field) {
        for (Generated target : generated) {
            if (field < CALENDAR_FIELDS.size() && isCalendarField(target, source, CALENDAR_FIELDS.get(field))) {
                Object limit = valueAt(target, end);
                if (limit != null) {
                    Expression beyond = upper ? target.column.lessThan(limit) : target.column.greaterThan(limit);
                    return beyond.or(all(
                            List.of(target.column.equalTo(limit), fromCalendarFields(source, end, upper, field + 1))));
                }
            }
        }
        return Expressions.TRUE;
    }

    /** Widens a timestamp bound by the largest zone offset, or returns null on overflow. Other types are unchanged. */
    private static @Nullable Vector inAnyZone(@Nullable Vector end, boolean upper) {
        if (end == null || end.kind() != Kind.TIMESTAMP || end.isNull(0)) {
            return end;
        }
        long micros = ((LongVector) end).getLong(0);
        long moved = upper ? micros + MAX_OFFSET_MICROS : micros - MAX_OFFSET_MICROS;
        return (moved > micros) == upper ? LongVector.of(end.type(), new long[] {moved}) : null;
    }

    private static @Nullable Object valueAt(Generated target, Vector source) {
        Vector value = target.at(source);
        return value == null ? null : value.get(0);
    }

    private static boolean isMonotone(Node node) {
        Node argument = node instanceof Apply apply ? apply.monotoneIn() : null;
        return node instanceof ColumnNode || (argument != null && isMonotone(argument));
    }

    private boolean isCalendarField(Generated target, ColumnNode source, String field) {
        return target.formula instanceof Call call
                && call.name().replace("dayofmonth", "day").equals(field)
                && isSource(call.arguments().get(0), source);
    }

    private boolean isSortableFormat(Generated target, ColumnNode source) {
        return target.formula instanceof Call call
                && call.name().equals("date_format")
                && isSource(call.arguments().get(0), source)
                && call.arguments().get(1) instanceof Literal pattern
                && String.valueOf(pattern.value()).matches(SORTABLE_PATTERN);
    }

    /** Whether the expression is the date or timestamp column itself. */
    private boolean isSource(Expression expression, ColumnNode source) {
        return Cast.isTemporal(source.kind)
                && binder.value(expression) instanceof ColumnNode column
                && column.path.equals(source.path);
    }

    private static Expression all(List<Expression> conditions) {
        return Expressions.and(conditions.stream()
                .filter(condition -> !condition.equals(Expressions.TRUE))
                .toList());
    }
}
