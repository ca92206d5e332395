package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A merge's ON condition, split into the equalities that drive the hash join and the rest. */
final class JoinCondition {
    final List<Key> keys = new ArrayList<>();

    /** The part that reads only the target, without its alias. */
    final Expression targetFilter;

    private final Relations relations;
    private final List<Evaluator> targetKeys;
    private final List<Evaluator> sourceKeys;
    private final @Nullable Evaluator residual;

    /**
     * One equality of the condition. Both sides have no alias, and are cast to their common type.
     *
     * @param exact false for a field of structs that are compared whole
     */
    record Key(Expression target, Expression source, boolean nullSafe, boolean exact) {}

    JoinCondition(Expression on, Relations relations) {
        this.relations = relations;
        Expression qualified = relations.qualify(on, Relations.Scope.BOTH);
        Evaluator.bindCondition(qualified, relations.schema(Relations.Scope.BOTH));
        List<Expression> filters = new ArrayList<>();
        List<Expression> rest = new ArrayList<>();
        for (Expression part : ExpressionTrees.conjuncts(qualified)) {

            if (Relations.usesOnly(relations.target(), part)) {
                filters.add(Relations.withoutAlias(part, relations.target()));
            } else if (!addKeys(part)) {
                rest.add(part);
            }
        }
        targetFilter = Expressions.and(filters);
        residual = rest.isEmpty() ? null : relations.bind(Expressions.and(rest));
        targetKeys = keys.stream()
                .map(key -> Evaluator.bind(key.target, relations.targetSchema()))
                .toList();
        sourceKeys = keys.stream()
                .map(key -> Evaluator.bind(key.source, relations.sourceSchema()))
                .toList();
    }

    static boolean isEquality(Call call) {
        return List.of("=", "<=>", "equal_null").contains(call.name());
    }

    List<DataType> keyTypes() {
        return sourceKeys.stream().map(Evaluator::type).toList();
    }

    List<Vector> sourceKeys(Batch source) {
        return sourceKeys.stream().map(key -> key.evaluate(source)).toList();
    }

    List<Vector> targetKeys(Batch target) {
        return targetKeys.stream().map(key -> key.evaluate(target)).toList();
    }

    /** Whether a row has no null in a key that is compared by {@code =}. */
    boolean canMatch(List<Vector> values, int row) {
        for (int i = 0; i < keys.size(); i++) {
            if (!keys.get(i).nullSafe && values.get(i).isNull(row)) {
                return false;
            }
        }
        return true;
    }

    /** The target's top-level columns that {@link #match} reads. */
    List<ColumnPath> targetColumns() {
        List<ColumnPath> columns = new ArrayList<>(
                residual == null ? List.of() : Relations.columnsOf(relations.target(), residual.columns()));
        targetKeys.forEach(key -> key.columns()
                .forEach(path -> columns.add(ColumnPath.of(path.names().get(0)))));
        return columns;
    }

    /** Passes the matching pairs to {@code out}, in bounded groups. The caller applies {@link #targetFilter}. */
    void match(Batch target, SourcePart source, Consumer<Pairs> out) {
        source.index().probe(targetKeys(target), target.size(), (targetRows, sourceRows) -> {
            Pairs pairs = meetingRest(new Pairs(target, targetRows, source.rows(), sourceRows));
            if (pairs.size() > 0) {
                out.accept(pairs);
            }
        });
    }

    /** Whether equal keys are enough for a match. */
    boolean isOnlyKeys() {
        return residual == null;
    }

    /** Those of some pairs with equal keys that meet the rest of the condition. */
    Pairs meetingRest(Pairs pairs) {
        return residual == null ? pairs : pairs.select(pairs.matches(residual, relations));
    }

    String describeKey(Batch target, int row) {
        Batch one = Gather.range(target, row, row + 1);
        Set<String> parts = new LinkedHashSet<>();
        for (Key key : keys) {
            for (ColumnPath column : ExpressionTrees.columns(key.target)) {
                Vector value = Evaluator.bind(Expressions.column(column), relations.targetSchema())
                        .evaluate(one);
                parts.add(column + " = " + ValueText.quote(value.type(), value.get(0)));
            }
        }
        return parts.isEmpty() ? "at " + target.describe(row) : "with " + String.join(", ", parts);
    }

    /**
     * If {@code part} equates the two sides, adds its keys. Returns true if they replace it, so that it needs no
     * residual check.
     */
    private boolean addKeys(Expression part) {
        if (!(part instanceof Call call) || !isEquality(call)) {
            return false;
        }
        int side = Relations.usesOnly(relations.target(), call.arguments().get(0)) ? 0 : 1;
        Expression target = call.arguments().get(side);
        Expression source = call.arguments().get(1 - side);
        return Relations.usesOnly(relations.target(), target)
                && Relations.usesOnly(relations.source(), source)
                && addKeys(target, source, !call.name().equals("="), true);
    }

    private boolean addKeys(Expression target, Expression source, boolean nullSafe, boolean exact) {
        DataType type =
                relations.bind(Expressions.call("coalesce", target, source)).type();
        if (type instanceof StructType struct) {
            for (String name : struct.fieldNames()) {
                addKeys(Expressions.call(".", target, name), Expressions.call(".", source, name), true, false);
            }
        }
        if (Kind.of(type).isNested()) {
            return false;
        }
        keys.add(new Key(as(type, target, relations.target()), as(type, source, relations.source()), nullSafe, exact));
        return true;
    }

    private Expression as(DataType type, Expression side, String alias) {
        Expression plain = Relations.withoutAlias(side, alias);
        return Types.equal(relations.bind(side).type(), type) ? plain : plain.cast(type);
    }
}
