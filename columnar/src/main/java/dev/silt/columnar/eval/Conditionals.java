package dev.silt.columnar.eval;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Choice.Branch;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds AND, OR and NOT, and the functions that choose among their arguments, such as CASE and {@code coalesce}. */
final class Conditionals {
    private Conditionals() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "and" -> Junction.and(conditions(call));
            case "or" -> Junction.or(conditions(call));
            case "not" -> Negation.of(conditions(call.count(1)).get(0));
            case "case" -> choose(call.count(2, Integer.MAX_VALUE).nodes());
            case "if" -> choose(call.count(3).nodes());
            case "coalesce" -> coalesce(call.count(1, Integer.MAX_VALUE).nodes());
            case "nvl", "ifnull" -> coalesce(call.count(2).nodes());
            case "nvl2" -> choose(List.of(NullTest.isNotNull(call.count(3).get(0)), call.get(1), call.get(2)));
            case "nullif" ->
                choose(List.of(
                        Comparisons.compare(Operator.EQUAL, call.count(2).get(0), call.get(1)),
                        Constant.UNTYPED_NULL,
                        call.get(0)));
            case "greatest" -> extreme(call, 1);
            case "least" -> extreme(call, -1);
            case Evaluator.REFUSE ->
                Apply.lenient(BooleanType.BOOLEAN, call.typed(StringType.STRING), inputs -> refuse(inputs[0]));
            default -> null;
        };
    }

    static Node coalesce(List<Node> values) {
        List<Branch> branches = new ArrayList<>();
        for (Node value : Coercion.unify(values)) {
            branches.add(new Branch(null, value));
        }
        return choice(branches);
    }

    /** Binds CASE. The operands are pairs of condition and value, then optionally the ELSE value. */
    static Node choose(List<Node> operands) {
        List<Node> values = new ArrayList<>();
        for (int i = 0; i < operands.size(); i += 2) {
            values.add(operands.get(Math.min(i + 1, operands.size() - 1)));
        }
        List<Branch> branches = new ArrayList<>();
        for (Node value : Coercion.unify(values)) {
            int at = 2 * branches.size();
            branches.add(new Branch(at + 1 < operands.size() ? Coercion.condition(operands.get(at)) : null, value));
        }
        return choice(branches);
    }

    private static Node choice(List<Branch> branches) {
        return branches.get(0).value() == Constant.UNTYPED_NULL ? Constant.UNTYPED_NULL : Choice.of(branches);
    }

    private static List<Node> conditions(Arguments call) {
        List<Node> conditions = new ArrayList<>();
        for (Node node : call.nodes()) {
            conditions.add(
                    node.kind == Kind.STRING ? Coercion.cast(node, BooleanType.BOOLEAN) : Coercion.condition(node));
        }
        return conditions;
    }

    private static Vector refuse(Vector problems) {
        for (int row = 0; row < problems.size(); row++) {
            if (problems.get(row) instanceof String problem) {
                throw new EvaluationException(row, problem);
            }
        }
        return Vector.repeat(BooleanType.BOOLEAN, null, problems.size());
    }

    private static Node extreme(Arguments call, int sign) {
        List<Node> values = Coercion.unify(call.count(2, Integer.MAX_VALUE).nodes());
        DataType type = values.get(0).type;
        NestedOrder.requireOrdered(type);
        return Apply.lenient(type, values, inputs -> {
            int size = inputs[0].size();
            int[] positions = new int[size];
            for (int row = 0; row < size; row++) {
                int best = 0;
                for (int i = 1; i < inputs.length; i++) {
                    if (!inputs[i].isNull(row)
                            && (inputs[best].isNull(row)
                                    || sign * NestedOrder.compare(inputs[i], row, inputs[best], row) > 0)) {
                        best = i;
                    }
                }
                positions[row] = best * size + row;
            }
            return Gather.rows(NestedFunctions.concat(inputs), positions, 0, size);
        });
    }
}
