package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.eval.Pruner;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A filter condition, prepared for pruning row groups and pages by statistics and bloom filters. Thread-safe. */
@Internal
public final class ReadFilter {
    private final Pruner pruner;
    private final Map<ColumnPath, Vector> lookups = new HashMap<>();

    public ReadFilter(Expression condition, StructType schema) {
        pruner = Pruner.bind(condition, schema);
        for (Expression conjunct : ExpressionTrees.conjuncts(condition)) {
            if (conjunct instanceof Call call && call.name().equals("in")) {
                addLookup(
                        call.arguments().get(0),
                        call.arguments().subList(1, call.arguments().size()),
                        schema);
            } else if (conjunct instanceof Call call && call.name().equals("=")) {
                addLookup(call.arguments().get(0), call.arguments().subList(1, 2), schema);
                addLookup(call.arguments().get(1), call.arguments().subList(0, 1), schema);
            }
        }
    }

    public Pruner pruner() {
        return pruner;
    }

    /** Returns the values that an {@code =} or {@code IN} conjunct allows in this column, or null if there is none. */
    @Nullable
    Vector lookup(ColumnPath column) {
        return lookups.get(column);
    }

    private void addLookup(Expression subject, List<Expression> candidates, StructType schema) {
        if (!(subject instanceof Column)) {
            return;
        }
        Evaluator column = Evaluator.bind(subject, schema);
        Kind kind = Kind.of(column.type());
        List<Object> values = new ArrayList<>();
        for (Expression candidate : candidates) {
            if (!(candidate instanceof Literal literal)) {
                return;
            }
            for (Object value :
                    literal.value() instanceof List<?> list ? list : Collections.singleton(literal.value())) {
                Kind given = value == null ? null : Kind.of(Literal.typeOf(value));
                if (value instanceof Number number
                        && given != null
                        && Cast.isIntegral(given)
                        && Cast.isIntegral(kind)) {
                    values.add(number.longValue());
                } else if (value != null && given == kind && !Cast.isNumeric(kind)) {
                    values.add(value);
                } else {
                    // Under any other coercion, equal values need not have equal bytes.
                    return;
                }
            }
        }
        lookups.put(
                column.columns().iterator().next(),
                Vector.of(Cast.isIntegral(kind) ? LongType.LONG : column.type(), values));
    }
}
