package dev.silt.columnar.expression;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DateType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds expressions without SQL text, as in {@code column("temperature").greaterThan(30)}. */
public final class Expressions {
    /** The condition that every row meets. */
    public static final Expression TRUE = literal(true);

    /** The condition that no row meets. */
    public static final Expression FALSE = literal(false);

    private Expressions() {}

    /** Refers to a column, or with several names to a nested field. A dot in a name is part of that name. */
    public static Expression column(String... names) {
        return column(ColumnPath.of(names));
    }

    /** Refers to a column or a nested field by its path. */
    public static Expression column(ColumnPath path) {
        return new Column(path);
    }

    /**
     * Makes a constant from null, a boolean, number, string, byte array, UUID, enum, variant, date or timestamp of
     * {@code java.time}, or a collection of those. A {@link Duration} or {@link Period} becomes an interval.
     *
     * @throws InvalidCallException if the value is of another class, or is out of range for its SQL type
     */
    public static Expression literal(@Nullable Object value) {
        try {
            if (value instanceof Duration duration) {
                return new Interval(0, Values.micros(Instant.EPOCH.plus(duration)), true);
            }
            if (value instanceof Period period) {
                return new Interval(
                        Math.toIntExact(period.toTotalMonths()),
                        Math.multiplyExact(Days.MICROS_PER_DAY, period.get(ChronoUnit.DAYS)),
                        false);
            }
        } catch (ArithmeticException | DateTimeException e) {
            throw new InvalidCallException(value + " is too long for an interval.", e);
        }
        return new Literal(value, false);
    }

    /**
     * Calls a function or operator by its SQL name, as in {@code call("date_trunc", "hour", column("ts"))}. Each
     * argument is an expression or a value for {@link #literal}. The name is checked only when an operation uses the
     * expression.
     *
     * @throws InvalidCallException if an argument is neither, or the result is deeper than {@link Expression#MAX_DEPTH}
     */
    public static Expression call(String name, @Nullable Object... arguments) {
        List<Expression> expressions = new ArrayList<>();
        for (Object argument : arguments) {
            expressions.add(of(argument));
        }
        return new Call(name, expressions);
    }

    /** Joins conditions with AND. An empty list gives {@link #TRUE}. */
    public static Expression and(List<Expression> conditions) {
        return chain("and", conditions, TRUE);
    }

    /** Joins conditions with OR. An empty list gives {@link #FALSE}. */
    public static Expression or(List<Expression> conditions) {
        return chain("or", conditions, FALSE);
    }

    /** SQL's NOT. A row for which the condition is null matches neither the condition nor its negation. */
    public static Expression not(Expression condition) {
        return call("not", condition);
    }

    /** Casts a timestamp to its date in UTC. */
    public static Expression date(Expression timestamp) {
        return timestamp.cast(DateType.DATE);
    }

    static Expression of(@Nullable Object value) {
        return value instanceof Expression expression ? expression : literal(value);
    }

    private static Expression chain(String name, List<Expression> conditions, Expression empty) {
        List<Expression> parts = new ArrayList<>();
        for (Expression condition : conditions) {
            flatten(name, condition, parts);
        }
        return parts.isEmpty() ? empty : parts.size() == 1 ? parts.get(0) : new Call(name, parts);
    }

    static void flatten(String name, Expression condition, List<Expression> parts) {
        if (condition instanceof Call call && call.name().equals(name)) {
            for (Expression argument : call.arguments()) {
                flatten(name, argument, parts);
            }
        } else {
            parts.add(condition);
        }
    }
}
