package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bound arguments of one call, with the checks and casts that functions ask for. */
record Arguments(String name, List<Node> nodes) {
    Arguments count(int exactly) {
        return count(exactly, exactly);
    }

    Arguments count(int fewest, int most) {
        if (size() < fewest || size() > most) {
            String expected = fewest == most
                    ? "" + most
                    : most == Integer.MAX_VALUE ? fewest + " or more" : fewest + " to " + most;
            throw new InvalidCallException(
                    name + " takes " + expected + (most == 1 ? " argument" : " arguments") + ", not " + size() + ".");
        }
        return this;
    }

    int size() {
        return nodes.size();
    }

    Node get(int index) {
        return nodes.get(index);
    }

    Node as(int index, DataType type) {
        return Coercion.implicit(get(index), type);
    }

    /** Requires one argument for each of these types, and returns the arguments cast to them. */
    List<Node> typed(DataType... types) {
        return typed(types.length, types);
    }

    /** Returns the arguments cast to these types. Those after the first {@code required} are optional. */
    List<Node> typed(int required, DataType... types) {
        count(required, types.length);
        List<Node> typed = new ArrayList<>();
        for (int i = 0; i < size(); i++) {
            typed.add(as(i, types[i]));
        }
        return typed;
    }

    /** Returns a numeric argument as it is, and casts a string argument to DOUBLE. */
    Node number(int index) {
        return Cast.isNumeric(get(index).kind) ? get(index) : as(index, DoubleType.DOUBLE);
    }

    /** The value of an argument that must be the same for all rows. */
    @Nullable
    Object constant(int index, DataType type) {
        Node node = as(index, type);
        if (!node.isFixed()) {
            throw new InvalidCallException("Argument " + (index + 1) + " of " + name + " must be a constant.");
        }
        return node.evaluateRow(Frame.constant()).get(0);
    }

    /**
     * Returns the type that an argument names, which is passed as a NULL of that type. See {@code Call.typeArgument}.
     */
    DataType type(int index) {
        if (!Constant.isNull(get(index)) || get(index) == Constant.UNTYPED_NULL) {
            throw new InvalidCallException("Argument " + (index + 1) + " of " + name
                    + " is a type. Outside SQL text, give it as Expressions.literal(null).cast(type).");
        }
        return get(index).type;
    }

    SiltException refuse(int index, String expected) {
        return new InvalidCallException(
                name + " takes " + expected + ", not " + TypeNames.withArticle(get(index).type) + ".");
    }
}
