package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the arithmetic operators, with Spark's result types. */
final class Arithmetic {
    private static final int KEPT_SCALE = 6;

    private Arithmetic() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "+", "-" ->
                Cast.isTemporal(call.count(2).get(0).kind) || Cast.isTemporal(call.get(1).kind)
                        ? DateArithmetic.addDays(call)
                        : binary(call.name(), call, false);
            case "*", "/", "%", "div", "pmod" -> binary(call.name(), call, false);
            case "mod" -> binary("%", call, false);
            case "try_add" -> binary("+", call, true);
            case "try_subtract" -> binary("-", call, true);
            case "try_multiply" -> binary("*", call, true);
            case "try_divide" -> binary("/", call, true);
            case "try_mod" -> binary("%", call, true);
            case "positive" -> call.count(1).number(0);
            case "negative", "abs" -> changeSign(call.name(), call.count(1).number(0));
            default -> null;
        };
    }

    private static Node binary(String operator, Arguments call, boolean orNull) {
        List<Node> sides = operands(operator, call.count(2));
        Node left = sides.get(0);
        DataType type = operator.equals("div")
                ? LongType.LONG
                : Cast.isDecimal(left.kind)
                        ? decimalResult(operator, (DecimalType) left.type, (DecimalType) sides.get(1).type)
                        : left.type;
        boolean monotone = !orNull
                && !left.kind.isFloating()
                && (operator.equals("+") || (operator.equals("-") && sides.get(1) instanceof Constant));
        // Spark evaluates the divisor first, and the dividend only if the divisor is not null.
        boolean divisorFirst = !operator.equals("+") && !operator.equals("-") && !operator.equals("*");
        int first = divisorFirst ? 1 : 0;
        return Apply.strict(
                type,
                List.of(sides.get(first), sides.get(1 - first)),
                monotone,
                inputs -> new ArithmeticKernel(operator, inputs[first], inputs[1 - first], type, orNull).run());
    }

    /** Casts the operands to two decimals, whose scales may differ, or else to one numeric type. */
    private static List<Node> operands(String operator, Arguments call) {
        List<Node> sides = List.of(
                Coercion.besideDecimal(call.get(0), call.get(1)), Coercion.besideDecimal(call.get(1), call.get(0)));
        Kind left = sides.get(0).kind;
        Kind right = sides.get(1).kind;
        if ((Cast.isDecimal(left) || Cast.isDecimal(right)) && isExact(left) && isExact(right)) {
            return sides.stream()
                    .map(side -> Coercion.cast(side, Coercion.asDecimal(side.type)))
                    .toList();
        }
        sides = Coercion.unify(sides);
        Kind kind = sides.get(0).kind;
        if (!Cast.isNumeric(kind) && sides.get(0) != Constant.UNTYPED_NULL) {
            throw call.refuse(0, "numbers");
        }
        if (operator.equals("div") && kind.isFloating()) {
            throw new InvalidCallException("div takes whole numbers and decimals, not a " + kind + ".");
        }
        if (Cast.isDecimal(kind) || (kind != Kind.STRING && !operator.equals("/") && !operator.equals("div"))) {
            return sides;
        }
        return sides.stream()
                .map(side -> Coercion.cast(side, operator.equals("div") ? LongType.LONG : DoubleType.DOUBLE))
                .toList();
    }

    private static boolean isExact(Kind kind) {
        return Cast.isDecimal(kind) || Cast.isIntegral(kind);
    }

    private static DecimalType decimalResult(String operator, DecimalType left, DecimalType right) {
        int leftWhole = Coercion.wholeDigits(left);
        int rightWhole = Coercion.wholeDigits(right);
        int widerScale = Math.max(left.getScale(), right.getScale());
        return switch (operator) {
            case "+", "-" -> bounded(Math.max(leftWhole, rightWhole) + 1, widerScale);
            case "*" -> bounded(leftWhole + rightWhole + 1, left.getScale() + right.getScale());
            case "/" ->
                bounded(leftWhole + right.getScale(), Math.max(KEPT_SCALE, left.getScale() + right.getPrecision() + 1));
            default -> bounded(Math.min(leftWhole, rightWhole), widerScale);
        };
    }

    /** Caps the precision at 38 by reducing the scale, but as in Spark does not reduce the scale below six. */
    private static DecimalType bounded(int whole, int scale) {
        return whole + scale <= Limits.DECIMAL_DIGITS
                ? new DecimalType(whole + scale, scale)
                : new DecimalType(
                        Limits.DECIMAL_DIGITS, Math.max(Limits.DECIMAL_DIGITS - whole, Math.min(scale, KEPT_SCALE)));
    }

    private static Node changeSign(String name, Node value) {
        boolean negate = name.equals("negative");
        if (value.kind == Kind.WIDE_DECIMAL) {
            return Rowwise.of(
                    name,
                    value.type,
                    List.of(value),
                    values -> negate ? ((BigDecimal) values[0]).negate() : ((BigDecimal) values[0]).abs());
        }
        boolean floating = value.kind.isFloating();
        long overflowing = ~Cast.largest(value.type);
        return Apply.strict(value.type, List.of(value), inputs -> {
            long[] values = ((LongVector) inputs[0]).values();
            long[] results = new long[inputs[0].size()];
            for (int row = 0; row < results.length; row++) {
                if (!floating && values[row] == overflowing && !inputs[0].isNull(row)) {
                    throw Rowwise.failure(name, inputs, row, "overflows " + TypeNames.withArticle(value.type));
                }
                long negated = floating ? values[row] ^ Long.MIN_VALUE : -values[row];
                results[row] = negate || values[row] < 0 ? negated : values[row];
            }
            return LongVector.of(value.type, results);
        });
    }
}
