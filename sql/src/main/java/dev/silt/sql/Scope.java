package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.sql.parser.Query;
import dev.silt.sql.plan.Project;
import dev.silt.sql.plan.Step;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Resolves the column names of a query against one relation. It normalizes their case and drops the qualifier, so that
 * equivalent expressions are equal.
 */
final class Scope {
    private final String alias;
    private final StructType schema;
    private final Set<String> untyped = new HashSet<>();

    Scope(String alias, StructType schema) {
        this.alias = alias;
        this.schema = schema;
    }

    Scope(String alias, Step relation) {
        this(alias, relation.schema());
        if (relation instanceof Project project) {
            project.outputs().stream()
                    .filter(output -> Project.isUntyped(output.value()))
                    .forEach(output -> untyped.add(output.name()));
        }
    }

    boolean has(String name) {
        return SchemaRules.indexOf(schema, name) >= 0;
    }

    Expression resolve(Expression expression) {
        return Rewrite.columns(expression, this::column);
    }

    /** The path without the relation's name in front. */
    ColumnPath unqualified(ColumnPath path) {
        List<String> names = path.names();
        boolean qualified =
                names.size() > 1 && names.get(0).equalsIgnoreCase(alias) && (has(names.get(1)) || !has(names.get(0)));
        return qualified ? new ColumnPath(names.subList(1, names.size())) : path;
    }

    /** What {@code *}, {@code t.*} or {@code location.*} stands for, without the columns in its EXCEPT. */
    List<Query.Named> expand(Query.Star star) {
        List<Query.Named> columns = new ArrayList<>(expand(star.qualifier()));
        for (ColumnPath written : star.except()) {
            List<String> names = unqualified(written).names();
            if (names.size() > 1) {
                throw new UnsupportedFeatureException("Silt does not run * EXCEPT of a nested field, such as " + written
                        + ". Leave the struct out, and build it anew with named_struct.");
            }
            if (!columns.removeIf(column -> column.name().equalsIgnoreCase(names.get(0)))) {
                throw new InvalidCallException(
                        "* EXCEPT names \"" + written + "\", which is not among the columns that are left.");
            }
        }
        if (columns.isEmpty()) {
            throw new InvalidCallException("* EXCEPT leaves no column.");
        }
        return columns;
    }

    private List<Query.Named> expand(List<String> qualifier) {
        if (qualifier.isEmpty() || (qualifier.size() == 1 && qualifier.get(0).equalsIgnoreCase(alias))) {
            if (schema.length() == 0) {
                throw new InvalidCallException("SELECT * needs a FROM.");
            }
            return schema.fieldNames().stream()
                    .map(name -> new Query.Named(column(ColumnPath.of(name)), name))
                    .toList();
        }
        Expression value = column(new ColumnPath(qualifier));
        if (!(Evaluator.bind(value, schema).type() instanceof StructType struct)) {
            throw new InvalidCallException(value + " is not a struct, so it has no fields for .* to stand for.");
        }
        return struct.fieldNames().stream()
                .map(name -> new Query.Named(Rewrite.fields(value, ColumnPath.of(name), 0), name))
                .toList();
    }

    private Expression column(ColumnPath written) {
        ColumnPath path = unqualified(written);
        ColumnPath spelled = Evaluator.bind(Expressions.column(path), schema)
                .columns()
                .iterator()
                .next();
        return untyped.contains(spelled.names().get(0))
                ? Expressions.literal(null)
                : Rewrite.fields(
                        Expressions.column(spelled), path, spelled.names().size());
    }
}
