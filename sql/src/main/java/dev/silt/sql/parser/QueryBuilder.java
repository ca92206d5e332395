package dev.silt.sql.parser;

import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.variant.VariantPath;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.StatementGrammarParser.AliasContext;
import dev.silt.sql.parser.StatementGrammarParser.AsOfContext;
import dev.silt.sql.parser.StatementGrammarParser.ExpressionContext;
import dev.silt.sql.parser.StatementGrammarParser.NamesContext;
import dev.silt.sql.parser.StatementGrammarParser.OrderingContext;
import dev.silt.sql.parser.StatementGrammarParser.PathsContext;
import dev.silt.sql.parser.StatementGrammarParser.QueryContext;
import dev.silt.sql.parser.StatementGrammarParser.QueryTermContext;
import dev.silt.sql.parser.StatementGrammarParser.RelationContext;
import dev.silt.sql.parser.StatementGrammarParser.RowContext;
import dev.silt.sql.parser.StatementGrammarParser.RowNumberContext;
import dev.silt.sql.parser.StatementGrammarParser.SelectContext;
import dev.silt.sql.parser.StatementGrammarParser.SelectItemContext;
import dev.silt.sql.parser.StatementGrammarParser.TableContext;
import dev.silt.sql.parser.StatementGrammarParser.UnionContext;
import dev.silt.sql.parser.StatementGrammarParser.ValuesContext;
import dev.silt.sql.parser.StatementGrammarParser.WhereContext;
import dev.silt.sql.parser.StatementGrammarParser.WithContext;
import dev.silt.table.sql.EmbeddedSql;
import dev.silt.table.sql.Literals;
import dev.silt.table.sql.Sql;
import dev.silt.table.sql.SqlErrors;
import dev.silt.table.sql.UnsupportedSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a query into a {@link Query}. */
final class QueryBuilder {
    private static final Set<String> FORMATS = Set.of(TableName.DELTA, "avro", "csv", "json", "parquet");
    private static final Set<String> OTHER_FORMATS = Set.of("binaryfile", "hudi", "iceberg", "orc", "text", "xml");

    private final EmbeddedSql expressions;

    QueryBuilder(EmbeddedSql expressions) {
        this.expressions = expressions;
    }

    Query query(QueryContext context) {
        Query.Tail tail = new Query.Tail(order(context.ordering()), optional(context.limit), optional(context.offset));
        Query body;
        if (context.union().isEmpty() && context.queryTerm().select() != null) {
            body = select(context.queryTerm().select(), tail);
        } else {
            body = union(context);
            body = tail.equals(Query.Tail.NONE) ? body : Query.Select.all(Query.Relation.of(body), false, tail);
        }
        return with(context.with(), body);
    }

    /** Wraps the query in a WITH clause, if there is one. */
    Query with(@Nullable WithContext context, Query body) {
        if (context == null) {
            return body;
        }
        return new Query.With(
                context.namedQuery().stream()
                        .map(named -> new Query.Relation(
                                query(named.query()), Literals.name(named.anyName()), names(named.names())))
                        .toList(),
                body);
    }

    Query.Relation relation(RelationContext context) {
        if (context.values() != null) {
            return values(context.values());
        }
        Query query;
        String alias = "";
        if (context.query() != null) {
            query = query(context.query());
        } else if (context.table() != null) {
            TableName name = table(context.table());
            query = new Query.Table(name, context.asOf() == null ? null : asOf(context.asOf()), expressions.now());
            alias = name.qualifier();
        } else if (context.WORD().getText().matches("(?i)table_changes(_by_path)?")) {
            query = changes(context);
        } else if (!context.WORD().getText().equalsIgnoreCase("range")) {
            throw UnsupportedStatements.tableFunction(context.getStart());
        } else if (context.expression().size() <= 3) {
            query = new Query.Range(
                    context.expression().stream().map(expressions::expression).toList());
        } else {
            throw SqlErrors.lacking(
                    context.getStart(), "range with a number of partitions", "Use range(start, end, step).");
        }
        return new Query.Relation(query, alias(context.alias(), alias), names(context.names()));
    }

    Query.AsOf asOf(AsOfContext context) {
        return new Query.AsOf(
                context.AS_OF_KIND().getText().equalsIgnoreCase("version"), expressions.expression(context.value()));
    }

    @Nullable
    Expression optional(@Nullable ExpressionContext context) {
        return context == null ? null : expressions.expression(context);
    }

    @Nullable
    Expression where(@Nullable WhereContext context) {
        return context == null ? null : expressions.expression(context.expression());
    }

    static TableName table(TableContext context) {
        if (context.STRING() != null) {
            return new TableName(TableName.DELTA, Literals.string(context.getStart()));
        }
        return table(
                Literals.path(context.path()),
                context.getStart(),
                context.getStop().getType() == StatementGrammarParser.QUOTED_NAME);
    }

    private static TableName table(ColumnPath path, Token place, boolean quoted) {
        String format = path.names().get(0).toLowerCase(Locale.ROOT);
        if (path.names().size() == 2 && OTHER_FORMATS.contains(format) && quoted) {
            throw SqlErrors.lacking(place, "SQL on " + format + " files", "Export them as Parquet, CSV or JSON first.");
        }
        return path.names().size() == 2 && FORMATS.contains(format)
                ? new TableName(format, path.names().get(1))
                : new TableName(null, path.toString(), path.names());
    }

    static String alias(@Nullable AliasContext context, String otherwise) {
        return context == null
                ? otherwise
                : Literals.name(context.AS() != null ? context.anyName() : context.bareAlias());
    }

    static List<String> names(@Nullable NamesContext context) {
        return context == null
                ? List.of()
                : context.anyName().stream().map(Literals::name).toList();
    }

    static List<ColumnPath> paths(@Nullable PathsContext context) {
        return context == null
                ? List.of()
                : context.path().stream().map(Literals::path).toList();
    }

    private Query changes(RelationContext context) {
        List<Expression> arguments =
                context.expression().stream().map(expressions::expression).toList();
        if (arguments.size() < 2
                || arguments.size() > 3
                || !(arguments.get(0) instanceof Literal literal && literal.value() instanceof String name)) {
            throw SqlErrors.at(
                    context.getStart(),
                    "this takes a table in quotes, the first version or time, and optionally the last");
        }
        TableName table = context.WORD().getText().equalsIgnoreCase("table_changes")
                ? table(Sql.column(name), context.getStart(), false)
                : new TableName(TableName.DELTA, name);
        return new Query.Changes(table, arguments.get(1), arguments.size() == 3 ? arguments.get(2) : null);
    }

    private List<Query.Ordering> order(List<OrderingContext> keys) {
        return keys.stream()
                .map(key -> new Query.Ordering(
                        expressions.expression(key.expression()),
                        key.direction().DESC() != null,
                        Literals.nullsFirst(key.direction())))
                .toList();
    }

    /** The last UNION without ALL makes all that precedes it distinct, so a chain needs only two levels. */
    private Query union(QueryContext context) {
        List<UnionContext> unions = context.union();
        int lastDistinct = unions.size() - 1;
        while (lastDistinct >= 0 && unions.get(lastDistinct).ALL() != null) {
            lastDistinct--;
        }
        List<Query> parts = new ArrayList<>(List.of(term(context.queryTerm())));
        for (int i = 0; i < unions.size(); i++) {
            parts.add(term(unions.get(i).queryTerm()));
            if (i == lastDistinct) {
                Query distinct = Query.Select.all(Query.Relation.of(new Query.UnionAll(parts)), true, Query.Tail.NONE);
                parts = new ArrayList<>(List.of(distinct));
            }
        }
        return parts.size() == 1 ? parts.get(0) : new Query.UnionAll(parts);
    }

    private Query term(QueryTermContext context) {
        if (context.values() != null) {
            return Query.Select.all(values(context.values()), false, Query.Tail.NONE);
        }
        return context.select() != null ? select(context.select(), Query.Tail.NONE) : query(context.query());
    }

    private Query select(SelectContext context, Query.Tail tail) {
        if (context.relation().size() > 1) {
            Token second = context.relation(1).getStart();
            ValuesContext first = context.relation(0).values();
            throw first != null && first.alias() == null
                    ? SqlErrors.lacking(second, UnsupportedStatements.BARE_VALUES, UnsupportedStatements.ROWS)
                    : SqlErrors.lacking(second, "joins", UnsupportedSyntax.JOINS);
        }
        return new Query.Select(
                context.DISTINCT() != null,
                context.selectItem().stream().map(this::item).toList(),
                context.FROM() == null
                        ? Query.Relation.of(new Query.Rows(List.of(List.of())))
                        : relation(context.relation(0)),
                where(context.where()),
                context.keys.stream().map(expressions::expression).toList(),
                optional(context.having),
                tail);
    }

    private Query.Item item(SelectItemContext context) {
        RowNumberContext window = context.rowNumber();
        if (window != null) {
            return new Query.RowNumber(
                    window.expression().stream().map(expressions::expression).toList(),
                    order(window.ordering()),
                    alias(context.alias(), written(window)));
        } else if (context.EXPLODE() != null || context.EXPLODE_OUTER() != null) {
            return new Query.Explode(
                    expressions.expression(context.expression()),
                    context.EXPLODE_OUTER() != null,
                    context.alias() == null ? names(context.names()) : List.of(alias(context.alias(), "")));
        } else if (context.expression() == null) {
            return new Query.Star(context.anyName().stream().map(Literals::name).toList(), paths(context.paths()));
        }
        Token first = context.getStart();
        // FROM is allowed as a name elsewhere, but here it means that the select list has a trailing comma.
        if (first.getType() == StatementGrammarParser.FROM) {
            throw SqlErrors.unexpected(first);
        }
        Expression value = expressions.expression(context.expression());
        // Spark names a cast's output after its column. to_date is left out, since only Silt parses it as a cast.
        Expression named =
                value instanceof Conversion cast && !first.getText().equalsIgnoreCase("to_date") ? cast.value() : value;
        String name = named instanceof Column column ? column.path().last() : written(context.expression());
        if (named instanceof Call call
                && call.name().equals("variant_get")
                && !first.getText().equalsIgnoreCase(call.name())
                && call.arguments().get(1) instanceof Literal path
                && path.value() instanceof String text) {
            // As in Spark, v:a.b[0] is named after its last key.
            for (Object step : VariantPath.parse(text).steps()) {
                name = step instanceof String key ? key : name;
            }
        }
        return new Query.Named(value, alias(context.alias(), name));
    }

    private Query.Relation values(ValuesContext context) {
        List<List<Expression>> rows = new ArrayList<>();
        for (RowContext row : context.row()) {
            if (row.NUMBER() != null) {
                rows.add(List.of(Literals.number(row.getStop(), row.minus != null)));
            } else if (row.STRING() != null) {
                rows.add(List.of(Expressions.literal(Literals.string(row.getStart()))));
            } else {
                rows.add(row.expression().stream().map(expressions::expression).toList());
            }
            int width = rows.get(rows.size() - 1).size();
            if (width != rows.get(0).size()) {
                throw SqlErrors.at(
                        row.getStart(),
                        "this row has " + width + " values, but the first has "
                                + rows.get(0).size());
            }
        }
        return new Query.Relation(new Query.Rows(rows), alias(context.alias(), ""), names(context.names()));
    }

    private static String written(ParserRuleContext context) {
        return Literals.source(context).replaceAll("\\s+", " ");
    }
}
