package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Kind;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.plan.Project;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.FieldPairing;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs an INSERT: matches the query's columns to the table's, and casts them as Spark does. */
final class Insertion {
    private final Statement.Insert statement;
    private final DeltaTable table;
    private final StructType schema;
    private final List<String> partitionColumns;
    private final Planner planner;
    private final DefaultKeywords keywords;
    private final Project query;

    /** The static partition values, as in {@code PARTITION (region = 'eu')}. */
    private final Map<String, Expression> staticPartition = new LinkedHashMap<>();

    Insertion(Statement.Insert statement, SessionNames catalog) {
        this.statement = statement;
        table = catalog.table(statement.table());
        Snapshot snapshot = table.snapshot();
        schema = snapshot.schema();
        partitionColumns = snapshot.partitionColumns();
        planner = new Planner(catalog);
        statement.partition().forEach(this::addPartitionValue);
        keywords = new DefaultKeywords(
                planner,
                given -> targets(given).stream()
                        .map(name -> SchemaRules.column(schema, name))
                        .toList());
        query = planner.plan(keywords.resolve(statement.query()));
    }

    static SqlResult metrics(WriteResult result) {
        return SqlResult.metrics(
                "version",
                result.version(),
                "num_inserted_rows",
                result.rows(),
                "num_added_files",
                result.filesAdded());
    }

    SqlResult run() {
        List<String> names = targets(query.schema().fieldNames());
        boolean fieldsByName = statement.byName() || isLikeTable(names);
        List<Query.Named> outputs = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            if (!keywords.isLeftOut(query.outputs().get(i).name())) {
                outputs.add(stored(i, SchemaRules.column(schema, names.get(i)), fieldsByName));
            }
        }
        staticPartition.forEach((name, value) -> outputs.add(new Query.Named(value, name)));
        Planner.requireDistinct(outputs.stream().map(Query.Named::name).toList(), "The INSERT");
        WriteBuilder write = planner.write(query.with(outputs), table);
        if (statement.replaceWhere() != null) {
            write.replaceWhere(statement.replaceWhere());
        } else if (statement.overwrite() && !staticPartition.isEmpty()) {
            write.replaceWhere(Expressions.and(staticPartition.entrySet().stream()
                    .map(entry -> Expressions.column(entry.getKey()).nullSafeEqualTo(entry.getValue()))
                    .toList()));
        } else if (statement.overwrite()) {
            write.overwrite();
        }
        return metrics(write.run());
    }

    private void addPartitionValue(Assignment partition) {
        StructField column = SchemaRules.column(schema, partition.column().toString());
        if (!partitionColumns.contains(column.getName())) {
            throw new InvalidCallException("Column \"" + column.getName()
                    + "\" is not a partition column. The table is partitioned by " + partitionColumns + ".");
        }
        if (partition.value() != null) {
            Expression value =
                    Expressions.literal(Constants.evaluate(partition.value().cast(column.getDataType()))
                            .get(0));
            if (staticPartition.put(column.getName(), value.cast(column.getDataType())) != null) {
                throw new InvalidCallException("PARTITION gives column \"" + column.getName() + "\" two values.");
            }
        }
    }

    /**
     * Returns the table column for each of the query's columns. Trailing columns may be omitted if they are generated,
     * identity or default columns.
     */
    private List<String> targets(List<String> given) {
        int count = given.size();
        if (statement.byName()) {
            return given;
        }
        List<String> names = statement.columns();
        if (names.isEmpty()) {
            names = schema.fieldNames().stream()
                    .filter(name -> !staticPartition.containsKey(name))
                    .toList();
            if (count < names.size() && names.stream().skip(count).allMatch(name -> isFilled(schema.get(name)))) {
                return names.subList(0, count);
            }
        }
        if (names.size() != count) {
            throw new InvalidCallException("The INSERT has " + count + (count == 1 ? " value" : " values")
                    + " in each row for the " + names.size() + " columns " + names + ".");
        }
        return names;
    }

    private static boolean isFilled(StructField column) {
        return GeneratedColumns.isGenerated(column)
                || IdentityColumn.of(column) != null
                || ColumnDefault.text(column) != null;
    }

    /**
     * Whether the query has exactly the table's column names and types. Spark then pairs struct fields by name rather
     * than by position.
     */
    private boolean isLikeTable(List<String> names) {
        StructType given = query.schema();
        return statement.columns().isEmpty()
                && given.fieldNames().equals(names)
                && given.fields().stream()
                        .allMatch(field -> FieldPairing.byName(
                                        field.getDataType(), SchemaRules.column(schema, field.getName()))
                                .isIdentical());
    }

    private Query.Named stored(int output, StructField column, boolean fieldsByName) {
        DataType from = query.schema().at(output).getDataType();
        DataType to = column.getDataType();
        if (Project.isUntyped(query.outputs().get(output).value())) {
            return new Query.Named(query.as(output, to), column.getName());
        }
        FieldPairing fields = fieldsByName ? FieldPairing.byName(from, column) : FieldPairing.byPosition(from, column);
        boolean namesColumns = statement.byName() || !statement.columns().isEmpty();
        if ((Kind.of(from) != Kind.of(to) && !Cast.exists(from, to))
                || (fields.missingField() != null && !namesColumns)) {
            throw new InvalidCallException("Column \"" + column.getName() + "\" is " + TypeNames.withArticle(to)
                    + ", which cannot take " + TypeNames.withArticle(from) + ".");
        }
        if (fields.movedField() != null) {
            throw new InvalidCallException("The value for column \"" + column.getName() + "\" has the field \""
                    + fields.movedField() + "\" in another place than the table, but this INSERT pairs fields by"
                    + " position. Write them in the table's order, " + TypeNames.sql(to) + ", or use INSERT BY NAME.");
        }
        return new Query.Named(query.as(output, fields.castType()), column.getName());
    }
}
