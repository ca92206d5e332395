package dev.silt.columnar.expression;

import io.delta.kernel.types.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable SQL expression over the columns of a row. Start from {@link Expressions}.
 *
 * <p>A parameter of type {@code Object} takes an expression, or a Java value that {@link Expressions#literal} accepts.
 * A string is always a value, never a column name or SQL. These methods throw
 * {@link dev.silt.columnar.InvalidCallException} for any other object, or if the result is deeper than
 * {@link #MAX_DEPTH}. Column names and types are checked later, when an operation uses the expression.
 */
public sealed interface Expression extends Serializable permits Column, Literal, Interval, Call, Conversion {
    /** The greatest nesting depth of operators and functions. A chain of ANDs or ORs counts as one level. */
    int MAX_DEPTH = 200;

    /** Returns the operands of this operator, function or cast. A column or a literal has none. */
    default List<Expression> arguments() {
        return List.of();
    }

    /** SQL's {@code =}, which is null if either side is. To find nulls, use {@link #isNull}. */
    default Expression equalTo(@Nullable Object other) {
        return Expressions.call("=", this, other);
    }

    /** SQL's {@code <=>}: null equals null, and the result is never null. */
    default Expression nullSafeEqualTo(@Nullable Object other) {
        return Expressions.call("<=>", this, other);
    }

    /** SQL's {@code !=}, which is null if either side is. */
    default Expression notEqualTo(@Nullable Object other) {
        return Expressions.call("!=", this, other);
    }

    /** SQL's {@code <}. */
    default Expression lessThan(Object other) {
        return Expressions.call("<", this, other);
    }

    /** SQL's {@code <=}. */
    default Expression atMost(Object other) {
        return Expressions.call("<=", this, other);
    }

    /** SQL's {@code >}. */
    default Expression greaterThan(Object other) {
        return Expressions.call(">", this, other);
    }

    /** SQL's {@code >=}. */
    default Expression atLeast(Object other) {
        return Expressions.call(">=", this, other);
    }

    /** SQL's BETWEEN, which includes both ends. */
    default Expression between(Object low, Object high) {
        return Expressions.call("between", this, low, high);
    }

    /**
     * SQL's IN. It is false if there are no values. Literals are looked up in a hash table, so the list may be long.
     */
    default Expression in(Collection<? extends @Nullable Object> values) {
        List<Expression> arguments = new ArrayList<>(List.of(this));
        for (Object value : values) {
            arguments.add(Expressions.of(value));
        }
        return new Call("in", arguments);
    }

    /** SQL's LIKE: {@code %} is any text, {@code _} any character, and a backslash escapes either. */
    default Expression like(Object pattern) {
        return Expressions.call("like", this, pattern);
    }

    /** SQL's IS NULL. */
    default Expression isNull() {
        return Expressions.call("isnull", this);
    }

    /** SQL's IS NOT NULL. */
    default Expression isNotNull() {
        return Expressions.call("isnotnull", this);
    }

    /** SQL's AND. {@code other} is evaluated only for the rows for which this is not false. */
    default Expression and(Expression other) {
        return Expressions.and(List.of(this, other));
    }

    /** SQL's OR. {@code other} is evaluated only for the rows for which this is not true. */
    default Expression or(Expression other) {
        return Expressions.or(List.of(this, other));
    }

    /**
     * Adds a number to a number, or a {@code Duration} or {@code Period} to a date or timestamp. An overflow is an
     * error.
     */
    default Expression plus(Object other) {
        return Expressions.call("+", this, other);
    }

    /**
     * Subtracts a number from a number, or a {@code Duration} or {@code Period} from a date or timestamp. An overflow
     * is an error.
     */
    default Expression minus(Object other) {
        return Expressions.call("-", this, other);
    }

    /** Multiplies. An overflow is an error. */
    default Expression times(Object other) {
        return Expressions.call("*", this, other);
    }

    /** SQL's {@code /}. Dividing two integers gives a DOUBLE, and dividing by zero is an error. */
    default Expression dividedBy(Object other) {
        return Expressions.call("/", this, other);
    }

    /** SQL's CAST. A value that the type cannot hold is an error. */
    default Expression cast(DataType type) {
        return new Conversion(this, type, false);
    }
}
