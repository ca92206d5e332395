package dev.silt.table.dml;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A merge's target and source, with their aliases. It qualifies the columns in expressions with the alias of their
 * side.
 */
public final class Relations {
    private final String target;
    private final String source;

    // Built once, since Kernel visits every field of a struct each time that it wraps the struct in a StructField.
    private final StructType targetAlone;
    private final StructType sourceAlone;
    private final StructType both;

    /** The target and the source, each with its alias. */
    public Relations(String target, StructType targetSchema, String source, StructType sourceSchema) {
        this.target = target;
        this.source = source;
        targetAlone = new StructType().add(target, targetSchema);
        sourceAlone = new StructType().add(source, sourceSchema);
        both = targetAlone.add(sourceAlone.at(0));
    }

    String target() {
        return target;
    }

    StructType targetSchema() {
        return (StructType) targetAlone.at(0).getDataType();
    }

    String source() {
        return source;
    }

    StructType sourceSchema() {
        return (StructType) sourceAlone.at(0).getDataType();
    }

    /** The sides that an expression may use. */
    enum Scope {
        TARGET,
        SOURCE,
        BOTH
    }

    /** The path without the alias that it may start with. */
    public static ColumnPath withoutAlias(ColumnPath path, String alias) {
        List<String> names = path.names();
        return names.size() > 1 && names.get(0).equalsIgnoreCase(alias)
                ? new ColumnPath(names.subList(1, names.size()))
                : path;
    }

    public static Expression withoutAlias(Expression expression, String alias) {
        return mapColumns(expression, path -> withoutAlias(path, alias));
    }

    static Expression mapColumns(Expression expression, UnaryOperator<ColumnPath> mapping) {
        return Rewrite.columns(expression, path -> new Column(mapping.apply(path)));
    }

    /** The top-level columns of one side that are among qualified ones. */
    static List<ColumnPath> columnsOf(String alias, Collection<ColumnPath> qualified) {
        Set<ColumnPath> columns = new LinkedHashSet<>();
        for (ColumnPath path : qualified) {
            if (path.names().get(0).equals(alias)) {
                columns.add(ColumnPath.of(path.names().get(1)));
            }
        }
        return List.copyOf(columns);
    }

    ColumnPath inTarget(ColumnPath path) {
        return prefixed(target, path);
    }

    ColumnPath inSource(ColumnPath path) {
        return prefixed(source, path);
    }

    /** The expression with an alias before each column. */
    Expression qualify(Expression expression, Scope scope) {
        StructType schema = schema(scope);
        return mapColumns(expression, path -> {
            ColumnPath resolved = Evaluator.bindQualified(new Column(path), schema)
                    .columns()
                    .iterator()
                    .next();
            if (resolved.names().size() == 1) {
                throw new InvalidCallException("\"" + path + "\" is a table, not a column.");
            }
            String alias = resolved.names().get(0);
            return prefixed(alias, withoutAlias(path, alias));
        });
    }

    /** Binds a qualified expression. */
    Evaluator bind(Expression expression) {
        return Evaluator.bind(expression, schema(Scope.BOTH));
    }

    /** Binds a condition that reads only the source to the source's own batches. */
    Evaluator bindToSource(Expression condition) {
        return Evaluator.bindCondition(withoutAlias(qualify(condition, Scope.SOURCE), source), sourceSchema());
    }

    /** Whether a qualified expression reads this side and no other. */
    static boolean usesOnly(String alias, Expression expression) {
        Set<ColumnPath> columns = ExpressionTrees.columns(expression);
        return !columns.isEmpty()
                && columns.stream().allMatch(path -> path.names().get(0).equals(alias));
    }

    StructType schema(Scope scope) {
        return switch (scope) {
            case TARGET -> targetAlone;
            case SOURCE -> sourceAlone;
            case BOTH -> both;
        };
    }

    private static ColumnPath prefixed(String alias, ColumnPath path) {
        List<String> names = new ArrayList<>(path.names());
        names.add(0, alias);
        return new ColumnPath(names);
    }
}
