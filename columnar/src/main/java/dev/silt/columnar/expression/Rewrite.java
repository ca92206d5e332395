package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.ColumnPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds copies of an expression with parts of it replaced. */
@Internal
public final class Rewrite {
    private Rewrite() {}

    /** The expression with each of its direct arguments replaced. */
    public static Expression arguments(Expression expression, UnaryOperator<Expression> replace) {
        if (expression instanceof Conversion cast) {
            return new Conversion(replace.apply(cast.value()), cast.type(), cast.orNull());
        }
        if (!(expression instanceof Call call)) {
            return expression;
        }
        // struct(a, b) names its fields after its columns. Use named_struct, so that the names survive the replacement.
        boolean struct = call.name().equals("struct") && !call.arguments().isEmpty();
        List<Expression> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            if (struct) {
                arguments.add(Expressions.literal(
                        argument instanceof Column column ? column.path().last() : "col" + (arguments.size() / 2 + 1)));
            }
            arguments.add(replace.apply(argument));
        }
        return new Call(struct ? "named_struct" : call.name(), arguments);
    }

    /** The expression with each of its columns replaced. */
    public static Expression columns(Expression expression, Function<ColumnPath, Expression> replace) {
        return expression instanceof Column column
                ? replace.apply(column.path())
                : arguments(expression, argument -> columns(argument, replace));
    }

    /** The expression with each of its literals as a parameter, which a table's history and errors show as {@code ?}. */
    public static Expression literalsAsParameters(Expression expression) {
        return expression instanceof Literal literal
                ? new Literal(literal.value(), true)
                : arguments(expression, Rewrite::literalsAsParameters);
    }

    /** Returns an expression for the nested field of {@code value} that the path names, from index {@code from} on. */
    public static Expression fields(Expression value, ColumnPath path, int from) {
        Expression result = value;
        for (String name : path.names().subList(from, path.names().size())) {
            result = result instanceof Column column
                    ? Expressions.column(column.path().child(name))
                    : Expressions.call(".", result, name);
        }
        return result;
    }
}
