package dev.silt.sql.plan;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import io.delta.kernel.types.StructType;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Helpers that several steps share, for column pruning and for binding keys. */
final class Steps {
    private Steps() {}

    /** The top-level columns that the evaluators read, added to those {@code given}. */
    static Set<String> columnsOf(Collection<Evaluator> evaluators, Set<String> given) {
        Set<String> columns = new HashSet<>(given);
        for (Evaluator evaluator : evaluators) {
            evaluator.columns().forEach(path -> columns.add(path.names().get(0)));
        }
        return columns;
    }

    static StructType only(StructType schema, Set<String> columns) {
        return new StructType(schema.fields().stream()
                .filter(field -> columns.contains(field.getName()))
                .toList());
    }

    /**
     * Binds a key to group, sort or compare by, and throws if it has no stable order. {@code purpose} is the verb for
     * the error message.
     */
    static Evaluator bindKey(Expression key, StructType schema, String purpose) {
        Evaluator evaluator = Evaluator.bind(key, schema);
        evaluator.refuseCollation();
        if (!Order.exists(evaluator.type())) {
            throw new InvalidCallException(
                    "Silt cannot " + purpose + " " + key + ", because maps and variants have no order.");
        }
        if (evaluator.isRandom()) {
            throw new UnsupportedFeatureException("Silt does not run a query that must " + purpose + " " + key
                    + ", since uuid() has a new value wherever it is written. Select it in a subquery.");
        }
        return evaluator;
    }
}
