package dev.silt.sql;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.sql.plan.Project;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Assignment;
import dev.silt.table.sql.Query;
import dev.silt.table.sql.Sql;
import dev.silt.table.sql.Statement;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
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
    private final Project query;

    /** The partition columns to which the statement gives a value. */
    private final Map<String, Expression> fixed = new LinkedHashMap<>();

    Insertion(Statement.Insert statement, Catalog catalog) {
        this.statement = statement;
        table = catalog.table(statement.table());
        Snapshot snapshot = table.snapshot();
        schema = snapshot.schema();
        partitionColumns = snapshot.partitionColumns();
        planner = new Planner(catalog);
        query = planner.plan(statement.query());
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
        statement.partition().forEach(this::fix);
        List<String> names = targets();
        List<Query.Named> outputs = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            outputs.add(stored(i, SchemaRules.column(schema, names.get(i))));
        }
        fixed.forEach((name, value) -> outputs.add(new Query.Named(value, name)));
        Planner.requireDistinct(outputs.stream().map(Query.Named::name).toList(), "The INSERT");
        WriteBuilder write = planner.write(query.with(outputs), table);
        if (statement.replaceWhere() != null) {
            write.replaceWhere(statement.replaceWhere());
        } else if (statement.overwrite() && !fixed.isEmpty()) {
            write.replaceWhere(Expressions.and(fixed.entrySet().stream()
                    .map(entry -> Expressions.column(entry.getKey()).nullSafeEqualTo(entry.getValue()))
                    .toList()));
        } else if (statement.overwrite()) {
            write.overwrite();
        }
        return metrics(write.run());
    }

    private void fix(Assignment partition) {
        StructField column = SchemaRules.column(schema, partition.column().toString());
        if (!partitionColumns.contains(column.getName())) {
            throw new SiltException("Column \"" + column.getName()
                    + "\" is not a partition column. The table is partitioned by " + partitionColumns + ".");
        }
        if (partition.value() != null) {
            Expression value =
                    Expressions.literal(Constants.evaluate(partition.value().cast(column.getDataType()))
                            .get(0));
            if (fixed.put(column.getName(), value.cast(column.getDataType())) != null) {
                throw new SiltException("PARTITION gives column \"" + column.getName() + "\" two values.");
            }
        }
    }

    /** The table's column for each of the query's. Generated columns at the end may be left out. */
    private List<String> targets() {
        int count = query.outputs().size();
        if (statement.byName()) {
            return query.schema().fieldNames();
        }
        List<String> names = statement.columns();
        if (names.isEmpty()) {
            names = schema.fieldNames().stream()
                    .filter(name -> !fixed.containsKey(name))
                    .toList();
            if (count < names.size()
                    && names.stream()
                            .skip(count)
                            .allMatch(name -> schema.get(name).getMetadata().contains(Sql.GENERATION_EXPRESSION))) {
                return names.subList(0, count);
            }
        }
        if (names.size() != count) {
            throw new SiltException("The INSERT has " + count + (count == 1 ? " value" : " values")
                    + " in each row for the " + names.size() + " columns " + names + ".");
        }
        return names;
    }

    /** Where columns go by name, so do the fields of structs, and the write matches those by itself. */
    private Query.Named stored(int output, StructField column) {
        Expression value = query.outputs().get(output).value();
        DataType from = query.schema().at(output).getDataType();
        DataType to = column.getDataType();
        if (!Project.isUntyped(value)) {
            if ((statement.byName() || !statement.columns().isEmpty()) && hasStruct(to)) {
                return new Query.Named(value, column.getName());
            } else if (!Cast.exists(from, to)) {
                throw new SiltException("Column \"" + column.getName() + "\" is " + TypeNames.withArticle(to)
                        + ", which cannot take " + TypeNames.withArticle(from) + ".");
            }
        }
        return new Query.Named(query.as(output, to), column.getName());
    }

    private static boolean hasStruct(DataType type) {
        if (type instanceof MapType map) {
            return hasStruct(map.getKeyType()) || hasStruct(map.getValueType());
        }
        return type instanceof ArrayType array ? hasStruct(array.getElementType()) : type instanceof StructType;
    }
}
