package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.parser.Query;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates constant expressions, such as those of LIMIT and VERSION AS OF. */
final class Constants {
    static final Batch ONE_ROW = new Batch(new StructType(), 1, List.of());

    private Constants() {}

    static Vector evaluate(Expression expression) {
        return Evaluator.bind(expression, ONE_ROW.schema()).evaluate(ONE_ROW);
    }

    static long whole(String what, Expression expression) {
        if (evaluate(expression) instanceof LongVector number && Cast.isIntegral(number.kind()) && !number.isNull(0)) {
            return number.getLong(0);
        }
        throw new InvalidCallException(what + " must be a whole number, not " + expression + ".");
    }

    static long count(String what, @Nullable Expression expression, long otherwise) {
        long count = expression == null ? otherwise : whole(what, expression);
        if (count < 0) {
            throw new InvalidCallException(what + " cannot be negative, as " + count + " is.");
        }
        return count;
    }

    /** Takes an integer as a version, and anything else as a timestamp. */
    static Query.AsOf versionOrTime(Expression value) {
        return new Query.AsOf(Cast.isIntegral(evaluate(value).kind()), value);
    }

    static long version(Query.AsOf asOf) {
        Expression value = asOf.value();
        return count("A version", evaluate(value).kind() == Kind.STRING ? value.cast(LongType.LONG) : value, 0);
    }

    static Instant time(Query.AsOf asOf) {
        Vector value = evaluate(asOf.value());
        if ((value.kind() == Kind.STRING || Cast.isTemporal(value.kind()))
                && Cast.to(value, TimestampType.TIMESTAMP).get(0) instanceof Instant time) {
            return time;
        }
        throw new InvalidCallException(
                "TIMESTAMP AS OF needs a time such as '2024-01-31 09:30:00', not " + asOf.value() + ".");
    }
}
