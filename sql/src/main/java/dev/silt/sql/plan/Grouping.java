package dev.silt.sql.plan;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a GROUP BY: collects the aggregates of a query, and rewrites its expressions to read the grouped output. */
public final class Grouping {
    private final Step input;
    private final String rule;

    // Each output column is named by its SQL text, which reads well in errors and in EXPLAIN.
    private final Map<String, Expression> keys = new LinkedHashMap<>();
    private final Map<String, AggregateCall> calls = new LinkedHashMap<>();
    private final Set<Expression> keyValues;

    /** {@code rule} completes the error message for a column that is neither a key nor inside an aggregate. */
    public Grouping(Step input, List<Expression> keys, String rule) {
        this.input = input;
        this.rule = rule;
        keys.forEach(key -> this.keys.put(key.toString(), key));
        keyValues = new HashSet<>(keys);
    }

    /** Rewrites an expression over the input to read the grouped output, and registers the aggregates in it. */
    public Expression overGroups(Expression expression) {
        if (AggregateFunctions.isAggregate(expression)) {
            Call call = (Call) expression;
            calls.computeIfAbsent(call.toString(), name -> AggregateFunctions.bind(call, input.schema()));
            return AggregateFunctions.finish(call, Expressions.column(call.toString()));
        }
        return resolveKeys(expression);
    }

    /** Returns the step that computes the keys and all aggregates that have been registered. */
    public Step plan() {
        boolean positional = calls.values().stream()
                .flatMap(call -> ExpressionTrees.columns(call.arguments().get(0)).stream())
                .anyMatch(ColumnPath.of(Numbered.COLUMN)::equals);
        Step rows = positional ? new Numbered(input) : input;
        return calls.values().stream().allMatch(call -> call.distinct().isEmpty())
                ? new Group(rows, keys, calls)
                : withDistinct(rows);
    }

    private Expression resolveKeys(Expression expression) {
        if (!(expression instanceof Literal) && keyValues.contains(expression)) {
            return Expressions.column(expression.toString());
        }
        if (!(expression instanceof Column column)) {
            return Rewrite.arguments(expression, this::overGroups);
        }
        List<String> names = column.path().names();
        for (int length = names.size() - 1; length > 0; length--) {
            Expression struct = Expressions.column(new ColumnPath(names.subList(0, length)));
            if (keyValues.contains(struct)) {
                return Rewrite.fields(Expressions.column(struct.toString()), column.path(), length);
            }
        }
        throw new InvalidCallException("Column \"" + column.path() + "\" " + rule);
    }

    /**
     * Plans DISTINCT aggregates as a union: the input is read once for each set of DISTINCT values, and once for the
     * other aggregates. Each branch has nulls for the arguments of the other branches, which accumulators skip.
     */
    private Step withDistinct(Step rows) {
        List<Step> branches = new ArrayList<>();
        for (List<Expression> distinct :
                calls.values().stream().map(AggregateCall::distinct).distinct().toList()) {
            List<Query.Named> outputs = new ArrayList<>();
            keys.forEach((name, key) -> outputs.add(new Query.Named(key, name)));
            calls.forEach((name, call) -> {
                for (int i = 0; i < call.arguments().size(); i++) {
                    Expression argument = call.arguments().get(i);
                    Expression absent = Expressions.literal(null)
                            .cast(Evaluator.bind(argument, rows.schema()).type());
                    outputs.add(new Query.Named(call.distinct().equals(distinct) ? argument : absent, name + "#" + i));
                }
            });
            branches.add(distinct.isEmpty() ? new Project(rows, outputs) : unique(rows, distinct, outputs));
        }
        if (branches.size() > 1 && !keys.isEmpty() && Project.isRandom(rows)) {
            throw new UnsupportedFeatureException(
                    "Silt does not run GROUP BY with DISTINCT and other aggregates on rows that come from uuid(), because it reads them twice. Store the rows in a table first.");
        }
        Map<String, AggregateCall> plain = new LinkedHashMap<>();
        calls.forEach((name, call) -> plain.put(
                name,
                new AggregateCall(
                        call.accumulator(),
                        IntStream.range(0, call.arguments().size())
                                .mapToObj(i -> Expressions.column(name + "#" + i))
                                .toList(),
                        List.of())));
        return new Group(branches.size() == 1 ? branches.get(0) : new Union(branches), columns(keys.keySet()), plain);
    }

    /** Computes the outputs once for each distinct combination of the keys and {@code values}, their only inputs. */
    private Step unique(Step rows, List<Expression> values, List<Query.Named> outputs) {
        Grouping unique = new Grouping(
                rows, Stream.concat(keys.values().stream(), values.stream()).toList(), rule);
        List<Query.Named> grouped = outputs.stream()
                .map(output -> new Query.Named(unique.overGroups(output.value()), output.name()))
                .toList();
        return new Project(unique.plan(), grouped);
    }

    private static Map<String, Expression> columns(Collection<String> names) {
        Map<String, Expression> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, Expressions.column(name)));
        return columns;
    }
}
