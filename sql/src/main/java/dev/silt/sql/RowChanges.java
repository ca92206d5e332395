package dev.silt.sql;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.plan.Project;
import dev.silt.table.ChangeResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.MergeBuilder;
import dev.silt.table.UpdateBuilder;
import dev.silt.table.dml.RepeatedKeyException;
import dev.silt.table.schema.FieldPairing;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Map;
import java.util.Objects;

/** Runs MERGE, UPDATE and DELETE. */
final class RowChanges {
    private RowChanges() {}

    static SqlResult merge(Statement.Merge statement, SessionNames catalog) {
        DeltaTable table = catalog.table(statement.table());
        StructType schema = table.snapshot().schema();
        Planner planner = new Planner(catalog);
        Project source = typed(planner.plan(statement.source()), schema);
        String alias = statement.source().alias();
        MergeBuilder merge = table.merge((target, granted) -> source.openAll(Resources.of(granted)))
                .targetAlias(statement.alias())
                .sourceAlias(alias.isEmpty() ? "the source" : alias)
                .on(statement.on())
                .ignoreExtraColumns()
                .missingKeysAreNull()
                .castValues();
        planner.versionRead(table).ifPresent(merge::derivedFrom);
        if (statement.evolveSchema()) {
            merge.mergeSchema();
        } else if (statement.clauses().stream()
                .anyMatch(clause -> !clause.delete() && clause.values().isEmpty())) {
            requireAllColumns(schema, source.schema());
        }
        statement.clauses().forEach(clause -> add(merge, clause));
        ChangeResult result;
        try {
            result = merge.run();
        } catch (RepeatedKeyException e) {
            throw new BadInputException(
                    e.problem()
                            + " Give each key once, as by keeping the source rows whose row_number() is 1. Nothing was committed.",
                    e);
        }
        return SqlResult.metrics(
                "version", result.version(),
                "num_affected_rows", result.rowsUpdated() + result.rowsDeleted() + result.rowsInserted(),
                "num_updated_rows", result.rowsUpdated(),
                "num_deleted_rows", result.rowsDeleted(),
                "num_inserted_rows", result.rowsInserted());
    }

    static SqlResult update(DeltaTable table, Statement.Update statement) {
        UpdateBuilder update = table.update().targetAlias(statement.alias()).where(statement.where());
        statement.values().forEach(update::set);
        ChangeResult result = update.run();
        return SqlResult.metrics("version", result.version(), "num_affected_rows", result.rowsUpdated());
    }

    static SqlResult delete(DeltaTable table, Statement.Delete statement) {
        ChangeResult result = table.deleteWhere(statement.where())
                .targetAlias(statement.alias())
                .run();
        return SqlResult.metrics("version", result.version(), "num_affected_rows", result.rowsDeleted());
    }

    private static MergeBuilder add(MergeBuilder merge, Statement.Clause clause) {
        Expression condition = Objects.requireNonNullElse(clause.condition(), Expressions.TRUE);
        Map<ColumnPath, Expression> values = clause.values();
        if (clause.match() == Statement.Match.NOT_MATCHED) {
            MergeBuilder.NotMatched rows = merge.whenNotMatched(condition);
            return values.isEmpty() ? rows.insertAll() : rows.insert(values);
        } else if (values.isEmpty() && !clause.delete()) {
            return merge.whenMatched(condition).updateAll();
        }
        MergeBuilder.Existing rows = clause.match() == Statement.Match.MATCHED
                ? merge.whenMatched(condition)
                : merge.whenNotMatchedBySource(condition);
        return clause.delete() ? rows.delete() : rows.update(values);
    }

    /** Casts each untyped NULL of the source to the type of the table's column with the same name. */
    private static Project typed(Project source, StructType table) {
        return source.with(source.outputs().stream()
                .map(output -> {
                    int column = SchemaRules.indexOf(table, output.name());
                    return Project.isUntyped(output.value()) && column >= 0
                            ? new Query.Named(
                                    output.value().cast(table.at(column).getDataType()), output.name())
                            : output;
                })
                .toList());
    }

    /**
     * Throws unless the source has every column and field, as UPDATE SET * and INSERT * require in SQL. The Java API
     * does not require this.
     */
    private static void requireAllColumns(StructType table, StructType source) {
        for (StructField column : table.fields()) {
            int index = SchemaRules.indexOf(source, column.getName());
            String missing = index < 0
                    ? column.getName()
                    : FieldPairing.byName(source.at(index).getDataType(), column)
                            .missingField();
            if (missing != null && !GeneratedColumns.isGenerated(column) && IdentityColumn.of(column) == null) {
                throw new InvalidCallException("UPDATE SET * and INSERT * need every column, but the source has no \""
                        + missing + "\". List the columns, or write MERGE WITH SCHEMA EVOLUTION.");
            }
        }
    }
}
