package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FloatType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Computes one arithmetic operator on two vectors that have the same null rows. Both are decimals, or both have the
 * same numeric type. An overflow or a division by zero is an error, or gives null for the {@code try_} functions.
 */
final class ArithmeticKernel {
    private final String operator;
    private final Vector left;
    private final Vector right;
    private final DataType type;
    private final boolean orNull;
    private final int size;
    private final long[] valid;

    ArithmeticKernel(String operator, Vector left, Vector right, DataType type, boolean orNull) {
        this.operator = operator;
        this.left = left;
        this.right = right;
        this.type = type;
        this.orNull = orNull;
        this.size = left.size();
        this.valid = Bits.allSet(size);
    }

    Vector run() {
        boolean divides = !operator.equals("+") && !operator.equals("-") && !operator.equals("*");
        if (left.type() instanceof DecimalType && (divides || Kind.of(type) == Kind.WIDE_DECIMAL)) {
            return bigDecimals(divides);
        }
        long[] a = atResultScale(left);
        long[] b = atResultScale(right);
        long[] results =
                left.kind().isFloating() ? floating(a, b, divides) : inRange(divides ? divide(a, b) : whole(a, b));
        return new LongVector(type, size, results, valid);
    }

    private long[] atResultScale(Vector side) {
        return ((LongVector) (type instanceof DecimalType && !operator.equals("*") ? Cast.to(side, type) : side))
                .values();
    }

    private long[] whole(long[] a, long[] b) {
        long[] results = new long[size];
        if (operator.equals("*")) {
            for (int row = 0; row < size; row++) {
                results[row] = a[row] * b[row];
                if (Math.multiplyHigh(a[row], b[row]) != results[row] >> 63) {
                    overflow(row);
                }
            }
            return results;
        }
        // a - b equals a + ~b + 1, so one loop and one overflow check serve both operators.
        long flip = operator.equals("-") ? -1 : 0;
        for (int row = 0; row < size; row++) {
            long addend = b[row] ^ flip;
            results[row] = a[row] + addend - flip;
            if (((a[row] ^ results[row]) & (addend ^ results[row])) < 0) {
                overflow(row);
            }
        }
        return results;
    }

    private long[] divide(long[] a, long[] b) {
        boolean quotient = operator.equals("div");
        boolean positive = operator.equals("pmod");
        boolean narrow = left.kind() == Kind.INT;
        long[] results = new long[size];
        for (int row = 0; row < size; row++) {
            if (b[row] == 0) {
                divisionByZero(row);
            } else if (!quotient) {
                long remainder = a[row] % b[row];
                // As in Spark, the sum wraps around in an INT.
                long sum = narrow ? (int) (remainder + b[row]) : remainder + b[row];
                results[row] = positive && remainder < 0 ? sum % b[row] : remainder;
            } else if (a[row] == Long.MIN_VALUE && b[row] == -1) {
                overflow(row);
            } else {
                results[row] = a[row] / b[row];
            }
        }
        return results;
    }

    private long[] inRange(long[] results) {
        long smallest = Cast.smallest(type);
        long largest = Cast.largest(type);
        for (int row = 0; row < size && largest != Long.MAX_VALUE; row++) {
            if (results[row] < smallest || results[row] > largest) {
                overflow(row);
            }
        }
        return results;
    }

    private long[] floating(long[] a, long[] b, boolean divides) {
        char symbol = operator.charAt(0);
        boolean single = type instanceof FloatType;
        long[] results = new long[size];
        for (int row = 0; row < size; row++) {
            double x = Double.longBitsToDouble(a[row]);
            double y = Double.longBitsToDouble(b[row]);
            if (divides && y == 0) {
                divisionByZero(row);
            }
            double result = switch (symbol) {
                case '+' -> x + y;
                case '-' -> x - y;
                case '*' -> x * y;
                case '/' -> x / y;
                case '%' -> x % y;
                default -> x % y >= 0 ? x % y : (single ? (float) (x % y + y) : x % y + y) % y;
            };
            results[row] = Double.doubleToRawLongBits(single ? (float) result : result);
        }
        return results;
    }

    private Vector bigDecimals(boolean divides) {
        VectorBuilder results = VectorBuilder.of(type, size);
        for (int row = 0; row < size; row++) {
            Object result = null;
            if (left.get(row) instanceof BigDecimal x && right.get(row) instanceof BigDecimal y) {
                try {
                    result = bigDecimal(x, y);
                } catch (ArithmeticException e) {
                    if (divides && y.signum() == 0) {
                        divisionByZero(row);
                    } else {
                        overflow(row);
                    }
                }
            }
            results.appendObject(result);
        }
        return results.build();
    }

    private Object bigDecimal(BigDecimal x, BigDecimal y) {
        if (!(type instanceof DecimalType decimal)) {
            return x.divideToIntegralValue(y).longValueExact();
        }
        BigDecimal exact = switch (operator) {
            case "+" -> x.add(y);
            case "-" -> x.subtract(y);
            case "*" -> x.multiply(y);
            case "/" -> x.divide(y, decimal.getScale(), RoundingMode.HALF_UP);
            case "%" -> x.remainder(y);
            default -> x.signum() < 0 ? x.remainder(y).add(y).remainder(y) : x.remainder(y);
        };
        return ValueText.fit(exact, decimal, RoundingMode.HALF_UP);
    }

    private void overflow(int row) {
        fail(row, true);
    }

    private void divisionByZero(int row) {
        fail(row, false);
    }

    private void fail(int row, boolean overflow) {
        if (!orNull && !left.isNull(row)) {
            throw Rowwise.failure(
                    operator,
                    new Vector[] {left, right},
                    row,
                    overflow ? "overflows " + TypeNames.withArticle(type) : "divides by zero");
        }
        Bits.clear(valid, row);
    }
}
