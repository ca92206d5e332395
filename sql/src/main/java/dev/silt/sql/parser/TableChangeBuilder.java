package dev.silt.sql.parser;

import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.StatementGrammarParser.AddColumnsContext;
import dev.silt.sql.parser.StatementGrammarParser.AddConstraintContext;
import dev.silt.sql.parser.StatementGrammarParser.AlterColumnContext;
import dev.silt.sql.parser.StatementGrammarParser.ChangeDefaultContext;
import dev.silt.sql.parser.StatementGrammarParser.ClusterByContext;
import dev.silt.sql.parser.StatementGrammarParser.DropColumnsContext;
import dev.silt.sql.parser.StatementGrammarParser.DropConstraintContext;
import dev.silt.sql.parser.StatementGrammarParser.DropFeatureContext;
import dev.silt.sql.parser.StatementGrammarParser.NewColumnContext;
import dev.silt.sql.parser.StatementGrammarParser.PositionContext;
import dev.silt.sql.parser.StatementGrammarParser.PropertiesContext;
import dev.silt.sql.parser.StatementGrammarParser.PropertyContext;
import dev.silt.sql.parser.StatementGrammarParser.PropertyKeyContext;
import dev.silt.sql.parser.StatementGrammarParser.RenameColumnContext;
import dev.silt.sql.parser.StatementGrammarParser.SetPropertiesContext;
import dev.silt.sql.parser.StatementGrammarParser.UnsetPropertiesContext;
import dev.silt.table.sql.EmbeddedSql;
import dev.silt.table.sql.Literals;
import dev.silt.table.sql.SqlErrors;
import io.delta.kernel.types.StructField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns the parse tree of an ALTER TABLE's change into a {@link TableChange}. */
final class TableChangeBuilder extends StatementGrammarBaseVisitor<TableChange> {
    private final EmbeddedSql expressions;

    TableChangeBuilder(EmbeddedSql expressions) {
        this.expressions = expressions;
    }

    static Map<String, String> properties(PropertiesContext context) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (PropertyContext property : context.property()) {
            String value = property.content.getType() == StatementGrammarParser.STRING
                    ? Literals.string(property.content)
                    : property.content.getText().toLowerCase(Locale.ROOT);
            if (properties.put(key(property.propertyKey()), value) != null) {
                throw SqlErrors.at(property.getStart(), "this property is set twice");
            }
        }
        return properties;
    }

    @Override
    public TableChange visitSetProperties(SetPropertiesContext context) {
        return new TableChange.SetProperties(properties(context.properties()));
    }

    @Override
    public TableChange visitUnsetProperties(UnsetPropertiesContext context) {
        return new TableChange.UnsetProperties(
                context.propertyKey().stream().map(TableChangeBuilder::key).toList());
    }

    @Override
    public TableChange visitAddConstraint(AddConstraintContext context) {
        return new TableChange.AddConstraint(
                Literals.name(context.anyName()), expressions.formula(context.expression()));
    }

    @Override
    public TableChange visitDropConstraint(DropConstraintContext context) {
        return new TableChange.DropConstraint(Literals.name(context.anyName()), context.EXISTS() != null);
    }

    @Override
    public TableChange visitDropFeature(DropFeatureContext context) {
        return new TableChange.DropFeature(
                context.STRING() != null ? Literals.string(context.getStop()) : Literals.name(context.anyName()));
    }

    @Override
    public TableChange visitAddColumns(AddColumnsContext context) {
        return new TableChange.AddColumns(
                context.newColumn().stream().map(this::newColumn).toList());
    }

    @Override
    public TableChange visitDropColumns(DropColumnsContext context) {
        return new TableChange.DropColumns(QueryBuilder.paths(context.paths()));
    }

    @Override
    public TableChange visitRenameColumn(RenameColumnContext context) {
        return new TableChange.RenameColumn(Literals.path(context.path()), Literals.name(context.anyName()));
    }

    @Override
    public TableChange visitAlterColumn(AlterColumnContext context) {
        ColumnPath column = Literals.path(context.path());
        if (context.position() != null) {
            return move(column, context.position());
        } else if (context.type() != null) {
            return new TableChange.ChangeType(column, expressions.type(context.type()));
        }
        return context.STRING() != null
                ? new TableChange.ChangeComment(
                        column, Literals.string(context.STRING().getSymbol()))
                : new TableChange.DropNotNull(column);
    }

    @Override
    public TableChange visitChangeDefault(ChangeDefaultContext context) {
        return new TableChange.ChangeDefault(
                Literals.path(context.path()),
                context.expression() == null ? null : Literals.source(context.expression()));
    }

    @Override
    public TableChange visitClusterBy(ClusterByContext context) {
        return new TableChange.ClusterBy(QueryBuilder.paths(context.paths()));
    }

    private TableChange.NewColumn newColumn(NewColumnContext context) {
        ColumnPath parent =
                new ColumnPath(context.anyName().stream().map(Literals::name).toList());
        StructField field = expressions.schema(List.of(context.field())).at(0);
        return new TableChange.NewColumn(
                parent,
                field,
                context.position() == null ? null : move(parent.child(field.getName()), context.position()));
    }

    private static TableChange.MoveColumn move(ColumnPath column, PositionContext position) {
        return new TableChange.MoveColumn(column, position.AFTER() == null ? null : Literals.name(position.anyName()));
    }

    private static String key(PropertyKeyContext key) {
        return key.STRING() != null
                ? Literals.string(key.getStart())
                : Literals.path(key.path()).toString();
    }
}
