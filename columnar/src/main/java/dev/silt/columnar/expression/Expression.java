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

    default int depth() {
        return 0;
    }

    default Expression equalTo(@Nullable Object other) {
        return Expressions.call("=", this, other);
    }

    /** SQL's {@code <=>}: null equals null, and the result is never null. */
    default Expression nullSafeEqualTo(@Nullable Object other) {
        return Expressions.call("<=>", this, other);
    }

    default Expression notEqualTo(@Nullable Object other) {
        return Expressions.call("!=", this, other);
    }

    default Expression lessThan(Object other) {
        return Expressions.call("<", this, other);
    }

    default Expression atMost(Object other) {
        return Expressions.call("<=", this, other);
    }

    default Expression greaterThan(Object other) {
        return Expressions.call(">", this, other);
    }

    default Expression atLeast(Object other) {
        return Expressions.call(">=", this, other);
    }

    /** Both ends are included. */
    default Expression between(Object low, Object high) {
        return Expressions.call("between", this, low, high);
    }

    /** False for no values. */
    default Expression in(Collection<? extends @Nullable Object> values) {
        List<Expression> arguments = new ArrayList<>(List.of(this));
        for (Object value : values) {
            arguments.add(Expressions.of(value));
        }
        return new Call("in", arguments);
    }

    default Expression like(Object pattern) {
        return Expressions.call("like", this, pattern);
    }

    default Expression isNull() {
        return Expressions.call("isnull", this);
    }

    default Expression isNotNull() {
        return Expressions.call("isnotnull", this);
    }

    default Expression and(Expression other) {
        return Expressions.and(List.of(this, other));
    }

    default Expression or(Expression other) {
        return Expressions.or(List.of(this, other));
    }

    default Expression plus(Object other) {
        return Expressions.call("+", this, other);
    }

    default Expression minus(Object other) {
        return Expressions.call("-", this, other);
    }

    default Expression times(Object other) {
        return Expressions.call("*", this, other);
    }

    default Expression dividedBy(Object other) {
        return Expressions.call("/", this, other);
    }

    default Expression cast(DataType type) {
        return new Conversion(this, type, false);
    }
}
