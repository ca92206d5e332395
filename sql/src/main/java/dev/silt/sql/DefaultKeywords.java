package dev.silt.sql;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.sql.parser.Query;
import dev.silt.table.schema.ColumnDefault;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Resolves the keyword {@code DEFAULT} in the query of an INSERT, where it can be a whole value of a VALUES or a whole
 * item of the select list. A column that is DEFAULT in every row is left out of the write, which then fills it as it
 * does any omitted column.
 */
final class DefaultKeywords {

    private final Planner planner;
    private final Function<List<String>, List<StructField>> targets;
    private final Set<String> leftOut = new HashSet<>();
    private final Instant now = Instant.now();

    /** {@code targets} maps the names of a query's columns to the table columns that they are inserted into. */
    DefaultKeywords(Planner planner, Function<List<String>, List<StructField>> targets) {
        this.planner = planner;
        this.targets = targets;
    }

    /** Whether an output of a resolved query is only a placeholder for a column that is left out. */
    boolean isLeftOut(String output) {
        return leftOut.contains(output);
    }

    Query resolve(Query query) {
        return resolve(query, UnaryOperator.identity());
    }

    /** Resolves one level of the query. {@code inScope} wraps a query in the WITH clauses that enclose this one. */
    private Query resolve(Query query, UnaryOperator<Query> inScope) {
        if (query instanceof Query.With with) {
            UnaryOperator<Query> inner = body -> inScope.apply(new Query.With(with.definitions(), body));
            return new Query.With(with.definitions(), resolve(with.body(), inner));
        }
        if (!(query instanceof Query.Select select)) {
            return query;
        }
        Query.Select all = Query.Select.all(select.from(), false, Query.Tail.NONE);
        if (select.equals(all) && select.from().query() instanceof Query.Rows values) {
            return Query.Select.all(resolve(select.from(), values.rows()), false, Query.Tail.NONE);
        }
        List<Query.Item> items = new ArrayList<>(select.items());
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof Query.Named item
                    && ColumnDefault.isKeyword(item.value())
                    && ColumnDefault.isKeyword(
                            item.value(),
                            hasNoColumns(select.from())
                                    ? new StructType()
                                    : planner.plan(inScope.apply(all)).schema())) {
                items.set(i, new Query.Named(Expressions.literal(null), leaveOut(i)));
            }
        }
        return new Query.Select(
                select.distinct(),
                items,
                select.from(),
                select.where(),
                select.groupBy(),
                select.having(),
                select.tail());
    }

    private Query.Relation resolve(Query.Relation relation, List<List<Expression>> rows) {
        int width = rows.get(0).size();
        List<String> given = relation.columns().isEmpty()
                ? IntStream.rangeClosed(1, width).mapToObj(i -> "col" + i).toList()
                : relation.columns();
        if (given.size() != width || rows.stream().flatMap(List::stream).noneMatch(ColumnDefault::isKeyword)) {
            return relation;
        }
        List<StructField> columns = targets.apply(given);
        List<String> names = new ArrayList<>(given);
        List<List<Expression>> resolved =
                rows.stream().<List<Expression>>map(ArrayList::new).toList();
        for (int i = 0; i < width; i++) {
            int at = i;
            long keywords = rows.stream()
                    .filter(row -> ColumnDefault.isKeyword(row.get(at)))
                    .count();
            if (keywords == rows.size()) {
                names.set(at, leaveOut(at));
                resolved.forEach(row -> row.set(at, Expressions.literal(null)));
            } else if (keywords > 0) {
                StructField column = columns.get(at);
                Expression value = ColumnDefault.expression(column, now);
                resolved.forEach(row ->
                        row.set(at, ColumnDefault.isKeyword(row.get(at)) ? value : castToColumn(row.get(at), column)));
            }
        }
        return new Query.Relation(new Query.Rows(resolved), relation.alias(), names);
    }

    /** Returns true for the relation of a SELECT without FROM. */
    private static boolean hasNoColumns(Query.Relation from) {
        return from.query() instanceof Query.Rows values && values.rows().get(0).isEmpty();
    }

    /** Marks the column at this position as left out, and returns the name of its placeholder. */
    private String leaveOut(int position) {
        String name = "#default" + position;
        leftOut.add(name);
        return name;
    }

    /** Casts a value to the column's type, which the default has, since a column of a VALUES needs one common type. */
    private static Expression castToColumn(Expression value, StructField column) {
        return column.getDataType().isNested() ? value : value.cast(column.getDataType());
    }
}
