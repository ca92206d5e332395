package dev.silt.table.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Rewrite;
import java.util.List;
import java.util.Set;

/**
 * Restricts generation expressions and CHECK constraints to what Delta on Spark allows in them, so that Spark can still
 * write the table.
 */
final class StoredFormulas {
    private static final Set<String> NOT_ALLOWED = Set.of(
            "btrim",
            "date_from_unix_date",
            "equal_null",
            "get",
            "split_part",
            "timestamp_micros",
            "timestamp_millis",
            "timestamp_seconds",
            "try_element_at",
            "try_mod",
            "uuid",
            "unix_date",
            "unix_micros",
            "unix_millis",
            "unix_seconds");

    /** Spark takes these in a constraint, but not in a generated column. */
    private static final Set<String> VARIANT_FUNCTIONS = Set.of(
            "is_variant_null", "parse_json", "to_variant_object", "try_parse_json", "try_variant_get", "variant_get");

    private StoredFormulas() {}

    static void refuseVariantFunctions(Expression formula) {
        if (formula instanceof Call call && VARIANT_FUNCTIONS.contains(call.name())) {
            throw new InvalidCallException(
                    "A generated column cannot use " + call.name()
                            + " or a path with a colon, which Spark does not allow there. Use get_json_object(to_json(v), '$.key').");
        }
        formula.arguments().forEach(StoredFormulas::refuseVariantFunctions);
    }

    static Expression portable(Expression formula) {
        String name = formula instanceof Call call ? call.name() : "";
        if (NOT_ALLOWED.contains(name)) {
            throw new InvalidCallException(
                    "A generated column or a constraint cannot use " + name + ", which Spark does not allow there.");
        }
        Expression portable = Rewrite.arguments(formula, StoredFormulas::portable);
        List<Expression> arguments = portable.arguments();
        return name.equals("between") && arguments.size() == 3
                ? arguments
                        .get(0)
                        .atLeast(arguments.get(1))
                        .and(arguments.get(0).atMost(arguments.get(2)))
                : portable;
    }
}
