package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.Query;
import dev.silt.sql.plan.AggregateFunctions;
import dev.silt.sql.plan.Explode;
import dev.silt.sql.plan.RowNumbers;
import dev.silt.sql.plan.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans the items of a select list that are not scalar expressions: {@code explode} and {@code row_number}. Each
 * becomes a hidden column that a step adds after grouping, and the select list refers to that column.
 */
final class AddedColumns {
    private final Scope scope;
    private final Step relation;
    private final Map<String, Query.Explode> explodes = new LinkedHashMap<>();
    private final Map<String, Query.RowNumber> rowNumbers = new LinkedHashMap<>();

    AddedColumns(Scope scope, Step relation) {
        this.scope = scope;
        this.relation = relation;
    }

    /** Registers an explode, and returns its outputs: an array's element, or a map's key and value. */
    List<Query.Named> add(Query.Explode item) {
        String column = "#explode" + explodes.size();
        Expression value = AggregateFunctions.refuseIn("explode", scope.resolve(item.value()));
        explodes.put(column, new Query.Explode(value, item.outer(), item.names()));
        List<ColumnPath> paths = new Explode(relation, column, value, item.outer()).isMap()
                ? List.of(ColumnPath.of(column, "key"), ColumnPath.of(column, "value"))
                : List.of(ColumnPath.of(column));
        List<String> names =
                !item.names().isEmpty() ? item.names() : paths.size() == 1 ? List.of("col") : List.of("key", "value");
        if (names.size() != paths.size()) {
            throw new InvalidCallException("explode of " + value
                    + (paths.size() == 1
                            ? " gives one column. Name it with AS name."
                            : " gives two columns. Name them with AS (key, value)."));
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Query.Named(Expressions.column(paths.get(i)), names.get(i)))
                .toList();
    }

    Query.Named add(Query.RowNumber item) {
        String column = "#row_number" + rowNumbers.size();
        rowNumbers.put(column, rewritten(item, scope::resolve));
        return new Query.Named(Expressions.column(column), item.name());
    }

    /** Whether an expression reads a column that has yet to be added. */
    boolean areReadBy(Expression expression) {
        return ExpressionTrees.columns(expression).stream()
                .map(path -> path.names().get(0))
                .anyMatch(name -> explodes.containsKey(name) || rowNumbers.containsKey(name));
    }

    /** The PARTITION BY and ORDER BY keys of the windows. An aggregate among them makes the query a grouped one. */
    Stream<Expression> windowKeys() {
        return rowNumbers.values().stream()
                .flatMap(window -> Stream.concat(
                        window.partition().stream(), window.order().stream().map(Query.Ordering::value)));
    }

    /** Rewrites the items' expressions, as when they must refer to the output of a grouping. */
    void rewrite(UnaryOperator<Expression> change) {
        explodes.replaceAll(
                (column, item) -> new Query.Explode(change.apply(item.value()), item.outer(), item.names()));
        rowNumbers.replaceAll((column, item) -> rewritten(item, change));
    }

    /** Adds the steps that compute the columns to a plan. As in Spark, explode comes before row_number. */
    Step addTo(Step input) {
        Step plan = input;
        for (Map.Entry<String, Query.Explode> item : explodes.entrySet()) {
            plan = new Explode(
                    plan,
                    item.getKey(),
                    item.getValue().value(),
                    item.getValue().outer());
        }
        for (Map.Entry<String, Query.RowNumber> item : rowNumbers.entrySet()) {
            plan = new RowNumbers(
                    plan,
                    item.getKey(),
                    item.getValue().partition(),
                    item.getValue().order());
        }
        explodes.clear();
        rowNumbers.clear();
        return plan;
    }

    private static Query.RowNumber rewritten(Query.RowNumber item, UnaryOperator<Expression> change) {
        return new Query.RowNumber(
                item.partition().stream().map(change).toList(),
                item.order().stream()
                        .map(key -> key.by(change.apply(key.value())))
                        .toList(),
                item.name());
    }
}
