package dev.silt.table.dml;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one UPDATE or INSERT: evaluates its assignments, recomputes generated columns and checks the result. */
final class RowMaker {
    private final Relations relations;
    private final List<Evaluator> values = new ArrayList<>();
    private final Set<ColumnPath> columns = new LinkedHashSet<>();
    private final StructType schema;
    private final FittedSource fitter;

    private RowMaker(
            List<Assignment> assignments,
            List<String> copied,
            boolean updates,
            Relations relations,
            TableMetadata metadata) {
        this.relations = relations;
        Map<String, Expression> given =
                assigned(assignments, metadata.schema(), updates ? relations.inTarget(ColumnPath.of()) : null, "");
        for (String name : copied) {
            given.put(
                    SchemaRules.column(metadata.schema(), name).getName(),
                    Expressions.column(relations.source(), name));
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : metadata.schema().fields()) {
            Expression value = given.get(field.getName());
            if (value == null && updates && !GeneratedColumns.isGenerated(field)) {
                value = Expressions.column(relations.target(), field.getName());
            }
            if (value != null) {
                Evaluator evaluator = relations.bind(value);
                values.add(evaluator);
                columns.addAll(evaluator.columns());
                fields.add(new StructField(field.getName(), evaluator.type(), true));
            }
        }
        schema = new StructType(fields);
        fitter = new FittedSource(BatchSource.of(schema, List.of()), metadata);
    }

    /**
     * Rows whose other columns keep their values.
     *
     * @param assignments qualified values, which are cast as in SQL
     * @param copied columns of the source, which must fit as in a write
     */
    static RowMaker update(
            List<Assignment> assignments, List<String> copied, Relations relations, TableMetadata metadata) {
        return new RowMaker(assignments, copied, true, relations, metadata);
    }

    /** As {@link #update}, for rows whose other columns are null. */
    static RowMaker insert(
            List<Assignment> assignments, List<String> copied, Relations relations, TableMetadata metadata) {
        return new RowMaker(assignments, copied, false, relations, metadata);
    }

    static Expression value(Assignment assignment) {
        if (assignment.value() == null) {
            throw new SiltException("\"" + assignment.column() + "\" is given no value. Write " + assignment.column()
                    + " = and an expression.");
        }
        return assignment.value();
    }

    List<ColumnPath> targetColumns() {
        return Relations.columnsOf(relations.target(), columns);
    }

    Batch make(Pairs pairs) {
        Batch joined = pairs.joined(relations, columns);
        List<Vector> vectors =
                values.stream().map(value -> value.evaluate(joined)).toList();
        return fitter.fit(new Batch(new StructVector(schema, pairs.size(), vectors, null), joined.origin()));
    }

    /** The new value of each field of a struct that is assigned to, or has a field that is. */
    private Map<String, Expression> assigned(
            List<Assignment> assignments, StructType struct, @Nullable ColumnPath old, String prefix) {
        Map<String, List<Assignment>> byField = new LinkedHashMap<>();
        for (Assignment assignment : assignments) {
            List<String> names = assignment.column().names();
            int index = SchemaRules.indexOf(struct, names.get(0));
            if (index < 0) {
                throw new SiltException("The table has no column \"" + prefix + names.get(0) + "\" to set. It has "
                        + struct.fieldNames() + (prefix.isEmpty() ? "." : " there."));
            }
            byField.computeIfAbsent(struct.at(index).getName(), name -> new ArrayList<>())
                    .add(new Assignment(new ColumnPath(names.subList(1, names.size())), assignment.value()));
        }
        Map<String, Expression> fields = new HashMap<>();
        byField.forEach((name, inside) -> fields.put(
                name,
                field(inside, struct.get(name).getDataType(), old == null ? null : old.child(name), prefix + name)));
        return fields;
    }

    private Expression field(List<Assignment> inside, DataType type, @Nullable ColumnPath old, String path) {
        if (inside.stream().anyMatch(assignment -> assignment.column().names().isEmpty())) {
            if (inside.size() > 1) {
                throw new SiltException("The column \"" + path + "\" is set twice.");
            }
            return cast(value(inside.get(0)), type, path);
        }
        if (!(type instanceof StructType struct)) {
            throw new SiltException("The column \"" + path + "\" is " + TypeNames.withArticle(type)
                    + ", so it has no field \"" + inside.get(0).column() + "\" to set.");
        }
        Map<String, Expression> given = assigned(inside, struct, old, path + ".");
        List<Expression> arguments = new ArrayList<>();
        for (String name : struct.fieldNames()) {
            Expression value = given.getOrDefault(name, old == null ? null : Expressions.column(old.child(name)));
            if (value != null) {
                arguments.add(Expressions.literal(name));
                arguments.add(value);
            }
        }
        return new Call("named_struct", arguments);
    }

    private Expression cast(Expression value, DataType type, String path) {
        DataType from = relations.bind(value).type();
        if (value instanceof Literal literal && literal.value() == null) {
            return value.cast(type);
        }
        // A cast pairs fields by position, so structs that are laid out otherwise are left to the fit, which goes by
        // name.
        if (!hasSameFields(from, type)) {
            return value;
        }
        if (!Cast.exists(from, type)) {
            throw new SiltException("The column \"" + path + "\" is " + TypeNames.withArticle(type)
                    + ", so it cannot be set to " + TypeNames.withArticle(from) + ".");
        }
        return value.cast(type);
    }

    private static boolean hasSameFields(DataType from, DataType to) {
        if (from instanceof StructType left && to instanceof StructType right) {
            return left.length() == right.length()
                    && IntStream.range(0, left.length())
                            .allMatch(i -> left.at(i)
                                            .getName()
                                            .equalsIgnoreCase(right.at(i).getName())
                                    && hasSameFields(
                                            left.at(i).getDataType(),
                                            right.at(i).getDataType()));
        }
        return Kind.of(from) != Kind.of(to)
                || !Kind.of(to).isNested()
                || hasSameFields(ListVector.elementType(from), ListVector.elementType(to));
    }
}
