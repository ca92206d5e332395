package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds comparisons and IN. */
final class Comparisons {
    private Comparisons() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "=" -> compare(Operator.EQUAL, call);
            case "!=" -> Negation.of(compare(Operator.EQUAL, call));
            case "<" -> compare(Operator.LESS, call);
            case "<=" -> compare(Operator.AT_MOST, call);
            case ">" -> compare(Operator.GREATER, call);
            case ">=" -> compare(Operator.AT_LEAST, call);
            case "<=>", "equal_null" -> nullSafeEqual(call.count(2).get(0), call.get(1));
            case "between" ->
                Junction.and(List.of(
                        compare(Operator.AT_LEAST, call.count(3).get(0), call.get(1)),
                        compare(Operator.AT_MOST, call.get(0), call.get(2))));
            case "in" -> in(call.count(1, Integer.MAX_VALUE).nodes());
            case "isnull" -> NullTest.isNull(call.count(1).get(0));
            case "isnotnull" -> NullTest.isNotNull(call.count(1).get(0));
            default -> null;
        };
    }

    private static Node compare(Operator operator, Arguments call) {
        return compare(operator, call.count(2).get(0), call.get(1));
    }

    static Node compare(Operator operator, Node left, Node right) {
        if (left instanceof Constant && !(right instanceof Constant)) {
            return compare(operator.mirrored(), right, left);
        }
        List<Node> sides =
                Coercion.unify(List.of(Coercion.besideDecimal(left, right), Coercion.besideDecimal(right, left)));
        Node value = sides.get(0);
        NestedOrder.requireOrdered(value.type);
        if (!(sides.get(1) instanceof Constant limit) || Constant.isNull(limit) || value.kind.isNested()) {
            return Apply.strict(BooleanType.BOOLEAN, sides, inputs -> compareRows(operator, inputs[0], inputs[1]));
        }
        // Converting the constant to the column's scale avoids casting every row.
        if (isScaledLong(left.kind)
                && limit.value() instanceof Number number
                && !value.kind.isFloating()
                && Cast.scale(value.type) >= Cast.scale(left.type)) {
            return ValueTest.of(
                    left,
                    LongRange.of(operator, new BigDecimal(number.toString()).movePointRight(Cast.scale(left.type))));
        }
        return ValueTest.of(
                value,
                limit.vector instanceof BytesVector bytes
                        ? new BytesComparison(operator, bytes)
                        : LongRange.of(operator, BigDecimal.valueOf(LongRange.key(limit.vector, 0))));
    }

    private static boolean isScaledLong(Kind kind) {
        return Cast.isIntegral(kind) || kind == Kind.DECIMAL;
    }

    private static Node nullSafeEqual(Node left, Node right) {
        Node leftNull = NullTest.isNull(left);
        Node rightNull = NullTest.isNull(right);
        Node equal = Junction.and(
                List.of(Negation.of(leftNull), Negation.of(rightNull), compare(Operator.EQUAL, left, right)));
        boolean oneHasValue = (left instanceof Constant && !Constant.isNull(left))
                || (right instanceof Constant && !Constant.isNull(right));
        return oneHasValue ? equal : Junction.or(List.of(Junction.and(List.of(leftNull, rightNull)), equal));
    }

    /** Binds IN. The first operand is the value, and the others are the list. */
    static Node in(List<Node> operands) {
        List<Node> unified = Coercion.unify(operands);
        Node value = unified.get(0);
        NestedOrder.requireOrdered(value.type);
        List<Slice> members = new ArrayList<>();
        List<Node> tests = new ArrayList<>();
        for (Node candidate : unified.subList(1, unified.size())) {
            if (candidate instanceof Constant constant && !Constant.isNull(constant) && !value.kind.isNested()) {
                members.add(Slice.of(constant.vector));
            } else {
                tests.add(compare(Operator.EQUAL, value, candidate));
            }
        }
        if (!members.isEmpty()) {
            tests.add(0, ValueTest.of(value, new ValueSet(Concat.of(value.type, members))));
        }
        return tests.size() == 1 ? tests.get(0) : Junction.or(tests);
    }

    private static Vector compareRows(Operator operator, Vector left, Vector right) {
        long[] results = new long[left.size()];
        if (left instanceof LongVector) {
            long[] a = LongRange.keys(left);
            long[] b = LongRange.keys(right);
            long below = operator.below ? 1 : 0;
            long equal = operator.equal ? 1 : 0;
            long above = operator.above ? 1 : 0;
            for (int row = 0; row < results.length; row++) {
                results[row] =
                        (a[row] < b[row] ? below : 0) | (a[row] == b[row] ? equal : 0) | (a[row] > b[row] ? above : 0);
            }
        } else {
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.holds(NestedOrder.compare(left, row, right, row)) ? 1 : 0;
            }
        }
        return LongVector.of(BooleanType.BOOLEAN, results);
    }
}
