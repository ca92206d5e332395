package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.Query;
import dev.silt.sql.plan.AggregateFunctions;
import dev.silt.sql.plan.Grouping;
import dev.silt.sql.plan.Limit;
import dev.silt.sql.plan.Project;
import dev.silt.sql.plan.Sort;
import dev.silt.sql.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT over a relation, in SQL's order: WHERE, GROUP BY, HAVING, explode, row_number, DISTINCT, ORDER BY, LIMIT. */
final class SelectPlanner {
    private final Query.Select select;
    private final Scope scope;
    private final AddedColumns added;
    private final List<Query.Named> items = new ArrayList<>();
    private Step plan;

    // Each grouping rewrites these two, so that they always refer to the columns of the current plan.
    private List<Query.Named> outputs;
    private List<Query.Ordering> order;

    SelectPlanner(Query.Select select, Step relation) {
        this.select = select;
        plan = relation;
        scope = new Scope(select.from().alias(), relation);
        added = new AddedColumns(scope, relation);
        for (Query.Item item : select.items()) {
            if (item instanceof Query.Named named) {
                refuseLateralAliases(named.value());
                items.add(new Query.Named(scope.resolve(named.value()), named.name()));
            } else if (item instanceof Query.Explode explode) {
                items.addAll(added.add(explode));
            } else if (item instanceof Query.RowNumber rowNumber) {
                items.add(added.add(rowNumber));
            } else {
                items.addAll(scope.expand((Query.Star) item));
            }
        }
        outputs = items;
        order = orderBy();
    }

    Project plan() {
        if (select.where() != null) {
            plan = plan.where(AggregateFunctions.refuseIn("WHERE", scope.resolve(select.where())));
        }
        if (!select.groupBy().isEmpty()
                || select.having() != null
                || Stream.concat(items.stream().map(Query.Named::value), added.windowKeys())
                        .anyMatch(AggregateFunctions::hasAggregate)) {
            group();
        }
        plan = added.addTo(plan);
        if (select.distinct()) {
            order.forEach(key -> AggregateFunctions.refuseIn("ORDER BY unless the query is grouped", key.value()));
            Grouping distinct = new Grouping(
                    plan,
                    outputs.stream().map(Query.Named::value).toList(),
                    "is in the ORDER BY of a SELECT DISTINCT that does not select it.");
            rewrite(distinct);
            plan = distinct.plan();
        }
        long limit = Constants.count("LIMIT", select.tail().limit(), Long.MAX_VALUE);
        long offset = Constants.count("OFFSET", select.tail().offset(), 0);
        if (!order.isEmpty()) {
            order.forEach(key -> AggregateFunctions.refuseIn("ORDER BY unless the query is grouped", key.value()));
            plan = new Sort(plan, order, limit + Math.min(offset, Long.MAX_VALUE - limit));
        }
        if (offset > 0 || limit == 0 || (limit < Long.MAX_VALUE && order.isEmpty())) {
            plan = new Limit(plan, offset, limit);
        }
        return new Project(plan, outputs);
    }

    private void refuseLateralAliases(Expression value) {
        for (ColumnPath column : ExpressionTrees.columns(value)) {
            String name = scope.unqualified(column).names().get(0);
            if (!scope.has(name) && output(name) != null) {
                throw new UnsupportedFeatureException(
                        "Silt does not run lateral column aliases: \"" + name
                                + "\" is an earlier item of the same select list. Repeat its expression, or use a subquery in FROM.");
            }
        }
    }

    private void group() {
        List<Expression> keys = groupBy();
        Grouping grouping = new Grouping(plan, keys, "is neither in GROUP BY nor inside an aggregate such as max.");
        rewrite(grouping);
        // In HAVING, a column that is grouped by hides an output of the same name.
        Predicate<String> grouped = name -> scope.has(name) && keys.contains(scope.resolve(Expressions.column(name)));
        Expression having = select.having() == null ? null : grouping.overGroups(resolve(select.having(), grouped));
        plan = having == null ? grouping.plan() : grouping.plan().where(having);
    }

    private void rewrite(Grouping grouping) {
        added.rewrite(grouping::overGroups);
        outputs = outputs.stream()
                .map(output -> new Query.Named(overGroups(grouping, output.value()), output.name()))
                .toList();
        order = order.stream()
                .map(key -> key.by(overGroups(grouping, key.value())))
                .toList();
    }

    /**
     * Rewrites an expression to read the grouping's output, leaving alone the columns that are added after grouping.
     */
    private Expression overGroups(Grouping grouping, Expression value) {
        return added.areReadBy(value)
                ? Rewrite.arguments(value, argument -> overGroups(grouping, argument))
                : grouping.overGroups(value);
    }

    private List<Expression> groupBy() {
        if (select.groupBy().size() == 1 && isAll(select.groupBy().get(0))) {
            return items.stream()
                    .map(Query.Named::value)
                    .filter(value -> !AggregateFunctions.hasAggregate(value)
                            && !added.areReadBy(value)
                            && !ExpressionTrees.columns(value).isEmpty())
                    .toList();
        }
        return select.groupBy().stream()
                .map(key -> AggregateFunctions.refuseIn("GROUP BY", key("GROUP BY", key, scope::has)))
                .toList();
    }

    private List<Query.Ordering> orderBy() {
        List<Query.Ordering> written = select.tail().order();
        if (written.size() == 1 && isAll(written.get(0).value())) {
            return items.stream().map(item -> written.get(0).by(item.value())).toList();
        }
        return written.stream()
                .map(key -> key.by(key("ORDER BY", key.value(), name -> false)))
                .toList();
    }

    private boolean isAll(Expression key) {
        return key instanceof Column column
                && column.path().toString().equalsIgnoreCase("all")
                && !scope.has("all")
                && output("all") == null;
    }

    /** Resolves a GROUP BY or ORDER BY key, which may be a position in the select list. */
    private Expression key(String clause, Expression key, Predicate<String> columnWins) {
        if (!(key instanceof Literal literal && !literal.parameter() && literal.value() instanceof Integer position)) {
            return resolve(key, columnWins);
        }
        if (position < 1 || position > items.size()) {
            throw new InvalidCallException(clause + " " + position + " is not one of the positions 1 to " + items.size()
                    + " of the select list.");
        }
        return items.get(position - 1).value();
    }

    /**
     * Resolves an expression that may name select-list aliases as well as input columns. An alias takes precedence,
     * except where {@code columnWins} says otherwise and inside an aggregate.
     */
    private Expression resolve(Expression expression, Predicate<String> columnWins) {
        if (expression instanceof Column column) {
            String first = column.path().names().get(0);
            Expression output =
                    columnWins.test(first) || !scope.unqualified(column.path()).equals(column.path())
                            ? null
                            : output(first);
            return output == null ? scope.resolve(column) : Rewrite.fields(output, column.path(), 1);
        }
        Predicate<String> inside = AggregateFunctions.isAggregate(expression) ? scope::has : columnWins;
        return Rewrite.arguments(expression, argument -> resolve(argument, inside));
    }

    private @Nullable Expression output(String name) {
        List<Expression> values = items.stream()
                .filter(item -> item.name().equalsIgnoreCase(name))
                .map(Query.Named::value)
                .distinct()
                .toList();
        if (values.size() > 1) {
            throw new InvalidCallException(
                    "The name \"" + name + "\" is ambiguous: the select list has it more than once.");
        }
        return values.isEmpty() ? null : values.get(0);
    }
}
