package dev.silt.sql.parser;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.StatementGrammarParser.AlterContext;
import dev.silt.sql.parser.StatementGrammarParser.ConvertContext;
import dev.silt.sql.parser.StatementGrammarParser.CreateSchemaContext;
import dev.silt.sql.parser.StatementGrammarParser.CreateTableContext;
import dev.silt.sql.parser.StatementGrammarParser.CreateViewContext;
import dev.silt.sql.parser.StatementGrammarParser.DeleteContext;
import dev.silt.sql.parser.StatementGrammarParser.DescribeContext;
import dev.silt.sql.parser.StatementGrammarParser.DropContext;
import dev.silt.sql.parser.StatementGrammarParser.ExpressionContext;
import dev.silt.sql.parser.StatementGrammarParser.InsertContext;
import dev.silt.sql.parser.StatementGrammarParser.MergeActionContext;
import dev.silt.sql.parser.StatementGrammarParser.MergeClauseContext;
import dev.silt.sql.parser.StatementGrammarParser.MergeContext;
import dev.silt.sql.parser.StatementGrammarParser.OptimizeContext;
import dev.silt.sql.parser.StatementGrammarParser.OriginalContext;
import dev.silt.sql.parser.StatementGrammarParser.PartitionColumnContext;
import dev.silt.sql.parser.StatementGrammarParser.PathContext;
import dev.silt.sql.parser.StatementGrammarParser.QueryStatementContext;
import dev.silt.sql.parser.StatementGrammarParser.ReorgContext;
import dev.silt.sql.parser.StatementGrammarParser.RestoreContext;
import dev.silt.sql.parser.StatementGrammarParser.SettingContext;
import dev.silt.sql.parser.StatementGrammarParser.ShowColumnsContext;
import dev.silt.sql.parser.StatementGrammarParser.ShowNamesContext;
import dev.silt.sql.parser.StatementGrammarParser.ShowPartitionsContext;
import dev.silt.sql.parser.StatementGrammarParser.ShowPropertiesContext;
import dev.silt.sql.parser.StatementGrammarParser.TableOptionContext;
import dev.silt.sql.parser.StatementGrammarParser.TruncateContext;
import dev.silt.sql.parser.StatementGrammarParser.UpdateContext;
import dev.silt.sql.parser.StatementGrammarParser.UseContext;
import dev.silt.sql.parser.StatementGrammarParser.VacuumContext;
import dev.silt.sql.parser.StatementGrammarParser.WhereContext;
import dev.silt.table.sql.Assignment;
import dev.silt.table.sql.EmbeddedSql;
import dev.silt.table.sql.Literals;
import dev.silt.table.sql.SqlErrors;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement into a {@link Statement}. */
final class StatementBuilder extends StatementGrammarBaseVisitor<Statement> {
    private static final double MILLIS_PER_HOUR = 3_600_000;

    private final EmbeddedSql expressions;
    private final QueryBuilder queries;

    StatementBuilder(EmbeddedSql expressions) {
        this.expressions = expressions;
        queries = new QueryBuilder(expressions);
    }

    @Override
    public Statement visitQueryStatement(QueryStatementContext context) {
        return new Statement.Read(queries.query(context.query()), context.EXPLAIN() != null);
    }

    @Override
    public Statement visitCreateTable(CreateTableContext context) {
        Map<Integer, TableOptionContext> options = new HashMap<>();
        for (TableOptionContext option : context.tableOption()) {
            if (options.put(option.getStart().getType(), option) != null) {
                throw SqlErrors.at(option.getStart(), "this clause is given twice");
            }
            if (option.USING() != null && !option.WORD().getText().equalsIgnoreCase("delta")) {
                throw SqlErrors.lacking(
                        option.getStart(),
                        "tables USING " + option.WORD().getText(),
                        "Write USING DELTA, or read files as in parquet.`path`.");
            }
        }
        if (context.REPLACE() != null && context.EXISTS() != null) {
            throw SqlErrors.at(context.IF().getSymbol(), "IF NOT EXISTS does not go with REPLACE");
        }
        StructType columns = expressions.schema(context.field());
        List<String> partitionBy = new ArrayList<>();
        TableOptionContext partitioned = options.get(StatementGrammarParser.PARTITIONED);
        for (PartitionColumnContext column :
                partitioned == null ? List.<PartitionColumnContext>of() : partitioned.partitionColumn()) {
            String name = Literals.name(column.anyName());
            partitionBy.add(name);
            columns = column.type() == null ? columns : columns.add(name, expressions.type(column.type()));
        }
        if (columns.length() > 0 && context.query() != null) {
            throw SqlErrors.at(
                    context.AS().getSymbol(), "a table takes its columns from a list or from a query, not both");
        }
        TableOptionContext clustered = options.get(StatementGrammarParser.CLUSTER);
        TableOptionContext properties = options.get(StatementGrammarParser.TBLPROPERTIES);
        return new Statement.CreateTable(
                QueryBuilder.table(context.table()),
                context.REPLACE() != null
                        ? Statement.IfPresent.REPLACE
                        : context.EXISTS() != null ? Statement.IfPresent.KEEP : Statement.IfPresent.FAIL,
                columns,
                text(options.get(StatementGrammarParser.LOCATION)),
                partitionBy,
                clustered == null ? List.of() : QueryBuilder.paths(clustered.paths()),
                text(options.get(StatementGrammarParser.COMMENT)),
                properties == null ? Map.of() : TableChangeBuilder.properties(properties.properties()),
                context.query() == null ? null : queries.query(context.query()),
                original(context));
    }

    private Statement.@Nullable Original original(CreateTableContext create) {
        OriginalContext context = create.original();
        if (context == null) {
            return null;
        }
        if (create.query() != null
                || create.tableOption().stream()
                        .anyMatch(option -> option.USING() == null
                                && option.LOCATION() == null
                                && option.TBLPROPERTIES() == null)) {
            throw SqlErrors.at(context.getStart(), "a copy of a table can be given only a LOCATION and TBLPROPERTIES");
        }
        return new Statement.Original(
                QueryBuilder.table(context.table()),
                context.asOf() == null ? null : queries.asOf(context.asOf()),
                context.CLONE() != null);
    }

    @Override
    public Statement visitCreateView(CreateViewContext context) {
        String name = Literals.name(context.anyName());
        return new Statement.CreateView(
                name,
                time -> new Query.Relation(
                        new QueryBuilder(expressions.at(time)).query(context.query()),
                        name,
                        QueryBuilder.names(context.names())),
                context.REPLACE() != null);
    }

    @Override
    public Statement visitDrop(DropContext context) {
        return new Statement.Drop(
                QueryBuilder.table(context.table()), context.VIEW() != null, context.EXISTS() != null);
    }

    @Override
    public Statement visitUse(UseContext context) {
        Statement.Level level = context.CATALOG() != null
                ? Statement.Level.CATALOG
                : context.SCHEMA() != null || context.DATABASE() != null ? Statement.Level.SCHEMA : null;
        return new Statement.Use(level, Literals.path(context.path()).names());
    }

    @Override
    public Statement visitCreateSchema(CreateSchemaContext context) {
        return new Statement.CreateSchema(Literals.path(context.path()).names(), context.EXISTS() != null);
    }

    @Override
    public Statement visitShowNames(ShowNamesContext context) {
        return new Statement.ShowNames(
                context.CATALOGS() != null
                        ? Statement.Level.CATALOG
                        : context.TABLES() != null ? Statement.Level.TABLE : Statement.Level.SCHEMA,
                context.path() == null
                        ? List.of()
                        : Literals.path(context.path()).names(),
                context.STRING() == null
                        ? null
                        : Literals.string(context.STRING().getSymbol()));
    }

    @Override
    public Statement visitAlter(AlterContext context) {
        return new Statement.Alter(
                QueryBuilder.table(context.table()), new TableChangeBuilder(expressions).visit(context.change()));
    }

    @Override
    public Statement visitInsert(InsertContext context) {
        if (context.REPLACE() != null && (context.OVERWRITE() != null || context.PARTITION() != null)) {
            throw SqlErrors.at(
                    context.REPLACE().getSymbol(), "REPLACE WHERE goes with neither OVERWRITE nor PARTITION");
        }
        return new Statement.Insert(
                QueryBuilder.table(context.table()),
                context.OVERWRITE() != null,
                context.assignment().stream()
                        .map(item -> new Assignment(Literals.path(item.path()), queries.optional(item.expression())))
                        .toList(),
                QueryBuilder.names(context.names()),
                context.NAME() != null,
                queries.where(context.where()),
                queries.with(context.with(), queries.query(context.query())));
    }

    @Override
    public Statement visitMerge(MergeContext context) {
        TableName table = QueryBuilder.table(context.table());
        Query.Relation source = queries.relation(context.relation());
        return new Statement.Merge(
                table,
                QueryBuilder.alias(context.alias(), table.qualifier()),
                context.EVOLUTION() != null,
                new Query.Relation(queries.with(context.with(), source.query()), source.alias(), source.columns()),
                expressions.expression(context.expression()),
                context.mergeClause().stream().map(this::clause).toList());
    }

    @Override
    public Statement visitUpdate(UpdateContext context) {
        TableName table = QueryBuilder.table(context.table());
        return new Statement.Update(
                table,
                QueryBuilder.alias(context.alias(), table.qualifier()),
                settings(context.setting()),
                orTrue(context.where()));
    }

    @Override
    public Statement visitDelete(DeleteContext context) {
        TableName table = QueryBuilder.table(context.table());
        return new Statement.Delete(
                table, QueryBuilder.alias(context.alias(), table.qualifier()), orTrue(context.where()));
    }

    @Override
    public Statement visitTruncate(TruncateContext context) {
        return new Statement.Delete(QueryBuilder.table(context.table()), "", Expressions.TRUE);
    }

    @Override
    public Statement visitOptimize(OptimizeContext context) {
        return new Statement.Optimize(
                QueryBuilder.table(context.table()),
                queries.where(context.where()),
                QueryBuilder.paths(context.paths()),
                context.FULL() != null,
                false);
    }

    @Override
    public Statement visitReorg(ReorgContext context) {
        return new Statement.Optimize(
                QueryBuilder.table(context.table()), queries.where(context.where()), List.of(), false, true);
    }

    @Override
    public Statement visitVacuum(VacuumContext context) {
        Duration retention = null;
        if (context.RETAIN() != null) {
            expect(context.WORD(), "HOURS");
            Number hours = (Number) ((Literal) Literals.number(context.NUMBER().getSymbol(), false)).value();
            retention = Duration.ofMillis(
                    (long) Math.ceil(Objects.requireNonNull(hours).doubleValue() * MILLIS_PER_HOUR));
        }
        return new Statement.Vacuum(QueryBuilder.table(context.table()), retention, context.DRY() != null);
    }

    @Override
    public Statement visitRestore(RestoreContext context) {
        return new Statement.Restore(QueryBuilder.table(context.table()), queries.asOf(context.asOf()));
    }

    @Override
    public Statement visitDescribe(DescribeContext context) {
        Statement.Aspect aspect = context.HISTORY() != null
                ? Statement.Aspect.HISTORY
                : context.DETAIL() != null ? Statement.Aspect.DETAIL : Statement.Aspect.COLUMNS;
        return new Statement.Describe(
                QueryBuilder.table(context.table()), aspect, queries.optional(context.expression()));
    }

    @Override
    public Statement visitShowProperties(ShowPropertiesContext context) {
        return new Statement.Describe(QueryBuilder.table(context.table()), Statement.Aspect.PROPERTIES, null);
    }

    @Override
    public Statement visitShowColumns(ShowColumnsContext context) {
        return new Statement.Describe(QueryBuilder.table(context.table()), Statement.Aspect.COLUMN_NAMES, null);
    }

    @Override
    public Statement visitShowPartitions(ShowPartitionsContext context) {
        return new Statement.Describe(QueryBuilder.table(context.table()), Statement.Aspect.PARTITIONS, null);
    }

    @Override
    public Statement visitConvert(ConvertContext context) {
        expect(context.WORD(), "DELTA");
        TableName folder = QueryBuilder.table(context.table());
        if (!"parquet".equals(folder.format())) {
            throw SqlErrors.at(context.table().getStart(), "name the folder as parquet.`path`");
        }
        return new Statement.Convert(folder.text(), expressions.schema(context.field()));
    }

    private Statement.Clause clause(MergeClauseContext context) {
        if (context.NOT() == null && context.BY() != null) {
            throw SqlErrors.unexpected(context.BY().getSymbol());
        }
        Statement.Match match = context.NOT() == null
                ? Statement.Match.MATCHED
                : context.SOURCE() == null ? Statement.Match.NOT_MATCHED : Statement.Match.NOT_MATCHED_BY_SOURCE;
        MergeActionContext action = context.mergeAction();
        if ((action.INSERT() != null) != (match == Statement.Match.NOT_MATCHED)) {
            throw SqlErrors.at(
                    action.getStart(),
                    action.INSERT() != null ? "this clause can only UPDATE or DELETE" : "this clause can only INSERT");
        }
        Map<ColumnPath, Expression> values = settings(action.setting());
        List<ColumnPath> inserted = QueryBuilder.paths(action.paths());
        if (inserted.size() != action.expression().size()) {
            throw SqlErrors.at(
                    action.VALUES().getSymbol(),
                    "there are " + action.expression().size() + " values for " + inserted.size() + " columns");
        }
        for (int i = 0; i < inserted.size(); i++) {
            set(values, action.paths().path(i), action.expression(i));
        }
        if (match == Statement.Match.NOT_MATCHED_BY_SOURCE && action.UPDATE() != null && values.isEmpty()) {
            throw SqlErrors.at(action.getStop(), "this clause has no source row to take the columns from");
        }
        return new Statement.Clause(match, queries.optional(context.expression()), action.DELETE() != null, values);
    }

    private Map<ColumnPath, Expression> settings(List<SettingContext> settings) {
        Map<ColumnPath, Expression> values = new LinkedHashMap<>();
        settings.forEach(setting -> set(values, setting.path(), setting.expression()));
        return values;
    }

    private void set(Map<ColumnPath, Expression> values, PathContext column, ExpressionContext value) {
        if (values.put(Literals.path(column), expressions.expression(value)) != null) {
            throw SqlErrors.at(column.getStart(), "this column is set twice");
        }
    }

    private Expression orTrue(@Nullable WhereContext where) {
        return Objects.requireNonNullElse(queries.where(where), Expressions.TRUE);
    }

    private static @Nullable String text(@Nullable TableOptionContext option) {
        return option == null ? null : Literals.string(option.STRING().getSymbol());
    }

    private static void expect(TerminalNode word, String expected) {
        Token token = word.getSymbol();
        if (!token.getText().equalsIgnoreCase(expected)) {
            throw SqlErrors.at(token, "only " + expected + " can stand here");
        }
    }
}
