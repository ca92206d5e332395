package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.parser.Query;
import dev.silt.sql.plan.AggregateFunctions;
import dev.silt.sql.plan.GivenRows;
import dev.silt.sql.plan.Project;
import dev.silt.sql.plan.Step;
import dev.silt.sql.plan.Union;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Casts the rows of a VALUES, or the parts of a UNION, to a common type for each column. */
final class CommonTypes {
    private CommonTypes() {}

    static Step values(List<List<Expression>> rows) {
        List<Vector> columns = new ArrayList<>();
        long bytes = 0;
        StructType schema = new StructType();
        List<Query.Named> outputs = new ArrayList<>();
        for (int column = 0; column < rows.get(0).size(); column++) {
            String name = "col" + (column + 1);
            ValuesColumn cells = new ValuesColumn();
            for (List<Expression> row : rows) {
                Expression value = AggregateFunctions.refuseIn("VALUES", row.get(column));
                bytes += cells.add(Project.isUntyped(value) ? null : Constants.evaluate(value));
                HeapLimit.require("the rows of the VALUES take at least", bytes);
            }
            Set<DataType> types = cells.types();
            if (types.size() > 1 && types.contains(StringType.STRING)) {
                throw new InvalidCallException(
                        "Column " + (column + 1) + " of the VALUES mixes " + listed(types) + ". Add a CAST.");
            }
            outputs.add(new Query.Named(types.isEmpty() ? Expressions.literal(null) : Expressions.column(name), name));
            if (!types.isEmpty()) {
                DataType type = common(types, column, "VALUES");
                schema = schema.add(name, type);
                columns.add(cells.as(type));
            }
        }
        return new Project(new GivenRows(new Batch(schema, rows.size(), columns)), outputs);
    }

    static Step union(List<Project> parts) {
        List<String> names = parts.get(0).schema().fieldNames();
        for (Project part : parts) {
            if (part.outputs().size() != names.size()) {
                throw new InvalidCallException("One part of the UNION has " + names.size() + " columns, and another "
                        + part.outputs().size() + ".");
            }
        }
        List<DataType> common = new ArrayList<>();
        List<Query.Named> outputs = new ArrayList<>();
        for (int column = 0; column < names.size(); column++) {
            Set<DataType> types = new LinkedHashSet<>();
            for (Project part : parts) {
                // The result takes its fields from the first part, so a collation in another part would be lost.
                part.refuseCollation(column);
                if (!Project.isUntyped(part.outputs().get(column).value())) {
                    types.add(part.schema().at(column).getDataType());
                }
            }
            common.add(types.isEmpty() ? StringType.STRING : common(types, column, "UNION"));
            outputs.add(new Query.Named(
                    types.isEmpty() ? Expressions.literal(null) : Expressions.column(uniqueName(names, column)),
                    names.get(column)));
        }
        return new Project(
                new Union(parts.stream()
                        .map(part -> converted(part, names, common))
                        .toList()),
                outputs);
    }

    private static Step converted(Project part, List<String> names, List<DataType> types) {
        return part.with(IntStream.range(0, names.size())
                .mapToObj(i -> new Query.Named(part.as(i, types.get(i)), uniqueName(names, i)))
                .toList());
    }

    /** Returns a unique name for the column, since a select list may repeat a name. */
    private static String uniqueName(List<String> names, int column) {
        return names.indexOf(names.get(column)) == column ? names.get(column) : "#" + column;
    }

    // Binding a COALESCE of the types applies Spark's rules for finding their common type.
    private static DataType common(Set<DataType> types, int column, String owner) {
        List<Expression> nulls =
                types.stream().map(Expressions.literal(null)::cast).toList();
        try {
            return types.size() == 1
                    ? types.iterator().next()
                    : Evaluator.bind(new Call("coalesce", nulls), new StructType())
                            .type();
        } catch (SiltException e) {
            throw new InvalidCallException(
                    "Column " + (column + 1) + " of the " + owner + " mixes " + listed(types) + ". Add a CAST.", e);
        }
    }

    private static String listed(Set<DataType> types) {
        return types.stream().map(TypeNames::sql).collect(Collectors.joining(" and "));
    }
}
