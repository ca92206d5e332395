package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator with its arguments. An operator is named by its symbol or word: {@code +}, {@code <=>},
 * {@code and}, {@code in}, {@code between}, {@code like}, {@code []} for an element and {@code .} for a field.
 * {@code case} takes pairs of condition and result, then optionally the result for other rows.
 */
@Internal
public final class Call implements Expression {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final List<Expression> arguments;
    private final int depth;

    public Call(String name, List<Expression> arguments) {
        this.name = name.toLowerCase(Locale.ROOT);
        this.arguments = List.copyOf(arguments);
        this.depth = depthAround(this.arguments);
    }

    /** The name in lower case. */
    public String name() {
        return name;
    }

    /**
     * Returns the index of the argument that names a type, or -1. SQL text gives it as a string, but in the tree it is
     * a NULL that is cast to the type.
     */
    public int typeArgument() {
        int index = switch (name) {
            case "from_json" -> 1;
            case "variant_get", "try_variant_get" -> 2;
            default -> -1;
        };
        return index < arguments.size() ? index : -1;
    }

    @Override
    public List<Expression> arguments() {
        return arguments;
    }

    /**
     * Returns the depth of a node with these arguments, or throws if it is over {@link #MAX_DEPTH}. Because of this
     * limit, all code may walk expression trees by recursion.
     */
    static int depthAround(List<Expression> arguments) {
        int deepest = 0;
        for (Expression argument : arguments) {
            deepest = Math.max(deepest, depth(argument));
        }
        if (deepest >= MAX_DEPTH) {
            throw ExpressionTrees.tooDeep();
        }
        return deepest + 1;
    }

    private static int depth(Expression expression) {
        if (expression instanceof Conversion cast) {
            return depth(cast.value()) + 1;
        }
        return expression instanceof Call call ? call.depth : 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call that && name.equals(that.name) && arguments.equals(that.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + arguments.hashCode();
    }

    @Override
    public String toString() {
        return SqlText.of(this, false);
    }
}
