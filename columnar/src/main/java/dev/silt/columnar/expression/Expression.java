package dev.silt.columnar.expression;

import io.delta.kernel.types.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A formula over the columns of a row. Start from {@link Expressions}. Wherever a method takes an {@code Object}, that is
 * an expression or a Java value; a string is a value, never a column or SQL.
 */
public sealed interface Expression extends Serializable permits Column, Literal, Interval, Call, Conversion {
    /** The most levels of operators and functions inside one another. A chain of ANDs or ORs is one level. */
    int MAX_DEPTH = 200;

    /** The expressions directly inside this one. */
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

    /** Both ends are included. */
    default Expression between(Object low, Object high) {
        return Expressions.call("between", this, low, high);
    }

    /** SQL's IN, tested in one hashed pass. False for no values. */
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

    /** True for null and false otherwise. */
    default Expression isNull() {
        return Expressions.call("isnull", this);
    }

    /** False for null and true otherwise. */
    default Expression isNotNull() {
        return Expressions.call("isnotnull", this);
    }

    /** True if both are. {@code other} is evaluated only for the rows for which this is not false. */
    default Expression and(Expression other) {
        return Expressions.and(List.of(this, other));
    }

    /** True if either is. {@code other} is evaluated only for the rows for which this is not true. */
    default Expression or(Expression other) {
        return Expressions.or(List.of(this, other));
    }

    /** Adds a number, or to a date or timestamp a {@code Duration} or {@code Period}. An overflow is an error. */
    default Expression plus(Object other) {
        return Expressions.call("+", this, other);
    }

    /** Subtracts, as {@link #plus} adds. */
    default Expression minus(Object other) {
        return Expressions.call("-", this, other);
    }

    /** Multiplies. An overflow is an error. */
    default Expression times(Object other) {
        return Expressions.call("*", this, other);
    }

    /** Divides; two whole numbers give a DOUBLE. A divisor of zero is an error. */
    default Expression dividedBy(Object other) {
        return Expressions.call("/", this, other);
    }

    /** SQL's CAST. A value that the type cannot hold is an error. */
    default Expression cast(DataType type) {
        return new Conversion(this, type, false);
    }
}
