package dev.silt.columnar.eval;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds rounding, the functions on doubles, and the operators on bits. */
final class MathFunctions {
    private static final DataType DOUBLE = DoubleType.DOUBLE;
    private static final DataType INT = IntegerType.INTEGER;

    // No double has a significant digit more than this many places from the decimal point.
    private static final int FARTHEST_DIGIT = 400;

    private MathFunctions() {}

    static @Nullable Node bind(Arguments call) {
        String name = call.name();
        return switch (name) {
            case "round" -> round(call, RoundingMode.HALF_UP);
            case "bround" -> round(call, RoundingMode.HALF_EVEN);
            case "floor" -> toWhole(call, RoundingMode.FLOOR);
            case "ceil", "ceiling" -> toWhole(call, RoundingMode.CEILING);
            case "sqrt" -> unary(call, Math::sqrt);
            case "cbrt" -> unary(call, Math::cbrt);
            case "exp" -> unary(call, StrictMath::exp);
            case "sin" -> unary(call, Math::sin);
            case "cos" -> unary(call, Math::cos);
            case "tan" -> unary(call, Math::tan);
            case "asin" -> unary(call, Math::asin);
            case "acos" -> unary(call, Math::acos);
            case "atan" -> unary(call, Math::atan);
            case "degrees" -> unary(call, Math::toDegrees);
            case "radians" -> unary(call, Math::toRadians);
            case "rint" -> unary(call, Math::rint);
            case "sign", "signum" -> unary(call, Math::signum);
            case "ln" -> logarithm(call, StrictMath::log);
            case "log10" -> logarithm(call, StrictMath::log10);
            case "log2" -> logarithm(call, value -> StrictMath.log(value) / StrictMath.log(2));
            case "log" ->
                call.size() == 1
                        ? logarithm(call, StrictMath::log)
                        : Rowwise.of(
                                name,
                                DOUBLE,
                                call.typed(DOUBLE, DOUBLE),
                                values -> (double) values[0] <= 0 || (double) values[1] <= 0
                                        ? null
                                        : StrictMath.log((double) values[1]) / StrictMath.log((double) values[0]));
            case "pow", "power" ->
                Rowwise.of(
                        name,
                        DOUBLE,
                        call.typed(DOUBLE, DOUBLE),
                        values -> StrictMath.pow((double) values[0], (double) values[1]));
            case "atan2" ->
                Rowwise.of(
                        name,
                        DOUBLE,
                        call.typed(DOUBLE, DOUBLE),
                        values -> Math.atan2((double) values[0] + 0.0, (double) values[1] + 0.0));
            case "pi" -> constant(call, Math.PI);
            case "e" -> constant(call, Math.E);
            case "isnan" ->
                Conditionals.coalesce(List.of(isNaN(call.typed(DOUBLE).get(0)), Constant.literal(false)));
            case "nanvl" ->
                Conditionals.choose(List.of(isNaN(call.count(2).as(0, DOUBLE)), floating(call, 1), floating(call, 0)));
            case "&" -> bitwise(call, (left, right) -> left & right);
            case "|" -> bitwise(call, (left, right) -> left | right);
            case "^" -> bitwise(call, (left, right) -> left ^ right);
            default -> null;
        };
    }

    private static Node constant(Arguments call, double value) {
        call.count(0);
        return Constant.literal(value);
    }

    private static Node floating(Arguments call, int index) {
        return call.get(index).kind == Kind.FLOAT ? call.get(index) : call.as(index, DOUBLE);
    }

    private static Node isNaN(Node value) {
        return Comparisons.compare(Operator.EQUAL, value, Constant.literal(Double.NaN));
    }

    private static Node unary(Arguments call, DoubleUnaryOperator function) {
        return LongFunctions.of(
                DOUBLE,
                call.typed(DOUBLE),
                false,
                bits -> Double.doubleToRawLongBits(function.applyAsDouble(Double.longBitsToDouble(bits))));
    }

    private static Node logarithm(Arguments call, DoubleUnaryOperator function) {
        return Rowwise.of(
                call.name(),
                DOUBLE,
                call.typed(DOUBLE),
                values -> (double) values[0] <= 0 ? null : function.applyAsDouble((double) values[0]));
    }

    private static Node bitwise(Arguments call, LongBinaryOperator function) {
        List<Node> sides = Coercion.unify(call.count(2).nodes());
        DataType type = sides.get(0).type;
        if (!Cast.isIntegral(sides.get(0).kind)) {
            throw new Arguments(call.name(), sides).refuse(0, "whole numbers");
        }
        return Rowwise.of(
                call.name(),
                type,
                sides,
                values -> Values.fromLong(
                        type, function.applyAsLong(Values.toLong(type, values[0]), Values.toLong(type, values[1]))));
    }

    private static Node toWhole(Arguments call, RoundingMode rounding) {
        Node value = call.count(1).number(0);
        if (value.type instanceof DecimalType decimal) {
            DataType type = decimal.getScale() == 0 ? decimal : new DecimalType(Coercion.wholeDigits(decimal) + 1, 0);
            return Rowwise.monotone(
                    call.name(), type, List.of(value), values -> ((BigDecimal) values[0]).setScale(0, rounding));
        }
        if (Cast.isIntegral(value.kind)) {
            return Coercion.cast(value, LongType.LONG);
        }
        return LongFunctions.of(LongType.LONG, List.of(value), false, bits -> (long)
                (rounding == RoundingMode.FLOOR
                        ? Math.floor(Double.longBitsToDouble(bits))
                        : Math.ceil(Double.longBitsToDouble(bits))));
    }

    private static Node round(Arguments call, RoundingMode rounding) {
        Node value = call.count(1, 2).number(0);
        Integer asked = call.size() == 1 ? Integer.valueOf(0) : (Integer) call.constant(1, INT);
        int digits = asked == null ? 0 : Math.max(-FARTHEST_DIGIT, Math.min(FARTHEST_DIGIT, asked));
        DataType type = value.type instanceof DecimalType decimal ? rounded(decimal, digits) : value.type;
        if (asked == null) {
            return Constant.nullOf(type);
        }
        return Rowwise.of(call.name(), type, List.of(value), values -> {
            Number number = (Number) values[0];
            if (!Double.isFinite(number.doubleValue())) {
                return number;
            }
            BigDecimal exact = value.kind.isFloating()
                    ? BigDecimal.valueOf(number.doubleValue())
                    : new BigDecimal(number.toString());
            BigDecimal result = exact.setScale(Math.min(digits, exact.scale()), rounding);
            return switch (value.kind) {
                case BYTE -> result.byteValueExact();
                case SHORT -> result.shortValueExact();
                case INT -> result.intValueExact();
                case LONG -> result.longValueExact();
                case FLOAT -> result.floatValue();
                case DOUBLE -> result.doubleValue();
                default -> result;
            };
        });
    }

    private static DecimalType rounded(DecimalType type, int digits) {
        int whole = Math.max(Coercion.wholeDigits(type), -digits) + 1;
        int scale = Math.max(0, Math.min(digits, type.getScale()));
        return new DecimalType(Math.min(whole + scale, Limits.DECIMAL_DIGITS), scale);
    }
}
