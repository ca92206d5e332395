package dev.silt.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.silt.columnar.compute.Digits;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads a plain number such as {@code -12.5e3} from bytes, and holds it until the next. */
final class NumberReader {
    private static final int LONG_DIGITS = Digits.MOST;
    private static final int SAFE_DOUBLE_DIGITS = 15;
    private static final int TELEPHONE_DIGITS = 7;
    private static final int LONGEST_TEXT = 400;
    private static final int LARGEST_EXPONENT = 9999;
    static final long EXACT_IN_DOUBLE = 1L << 53;
    static final double[] POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private byte[] text = new byte[0];
    private int start;
    private int end;
    private boolean hasComma;
    private boolean negative;
    /** The digits without the mark, if there are at most {@link #LONG_DIGITS} after any leading zeros. */
    private long mantissa;

    private int digits;
    private int scale;
    private long value;
    private char[] chars = new char[0];

    /** Gives one of the {@link ValueKinds#NUMBER} flags, or {@link ValueKinds#TEXT}. */
    int read(byte[] data, int from, int to, char mark) {
        negative = data[from] == '-';
        int first = negative || data[from] == '+' ? from + 1 : from;
        int at = first;
        int markAt = -1;
        long sum = 0;
        for (; at < to; at++) {
            int digit = data[at] - '0';
            if (digit >= 0 && digit <= 9) {
                sum = sum * 10 + digit;
            } else if (data[at] == mark && markAt < 0) {
                markAt = at;
            } else {
                break;
            }
        }
        digits = at - first - (markAt < 0 ? 0 : 1);
        scale = markAt < 0 ? 0 : at - markAt - 1;
        if (digits == 0 || (at < to && !readExponent(data, at, to)) || to - from > LONGEST_TEXT) {
            return ValueKinds.TEXT;
        }
        text = data;
        start = from;
        end = to;
        hasComma = markAt >= 0 && mark == ',';
        mantissa = sum;
        if (digits > SAFE_DOUBLE_DIGITS) {
            for (int i = first; i < at && (data[i] == '0' || i == markAt); i++) {
                digits -= i == markAt ? 0 : 1;
            }
        }
        int wholeDigits = (markAt < 0 ? at : markAt) - first;
        if (wholeDigits > 1 && data[first] == '0') {
            return ValueKinds.NUMERAL;
        }
        if (markAt >= 0 || at < to) {
            double parsed = toDouble();
            value = Double.doubleToRawLongBits(parsed);
            return holds(Math.abs(parsed)) ? ValueKinds.FRACTION : ValueKinds.NUMERAL;
        }
        if ((data[from] == '+' && wholeDigits >= TELEPHONE_DIGITS)
                || (digits > LONG_DIGITS && decimal().toBigInteger().bitLength() >= Long.SIZE)) {
            return ValueKinds.NUMERAL;
        }
        value = negative ? -sum : sum;
        return sum >= 0 && sum <= EXACT_IN_DOUBLE ? ValueKinds.WHOLE : ValueKinds.LARGE_WHOLE;
    }

    /** A whole number, or the bits of a fraction. */
    long value() {
        return value;
    }

    boolean isZero() {
        return digits <= LONG_DIGITS && mantissa == 0;
    }

    double toDouble() {
        if (digits <= LONG_DIGITS && mantissa <= EXACT_IN_DOUBLE && Math.abs(scale) < POWERS.length) {
            double size = scaled(mantissa, scale);
            return negative ? -size : size;
        }
        return hasComma
                ? JavaDoubleParser.parseDouble(chars(), 0, end - start)
                : JavaDoubleParser.parseDouble(text, start, end - start);
    }

    /**
     * Applies the scale. If both the digits and the power of ten are exact doubles, the result is correctly rounded.
     */
    private static double scaled(long digits, int scale) {
        return scale >= 0 ? (double) digits / POWERS[scale] : (double) digits * POWERS[-scale];
    }

    float toFloat() {
        return hasComma
                ? JavaFloatParser.parseFloat(chars(), 0, end - start)
                : JavaFloatParser.parseFloat(text, start, end - start);
    }

    BigDecimal decimal() {
        return digits <= LONG_DIGITS
                ? BigDecimal.valueOf(negative ? -mantissa : mantissa, scale)
                : new BigDecimal(chars(), 0, end - start);
    }

    /** Throws {@link ArithmeticException} if the type would lose a digit. */
    long unscaled(DecimalType type) {
        int zeros = type.getScale() - scale;
        if (zeros >= 0 && digits + zeros <= type.getPrecision()) {
            return (negative ? -mantissa : mantissa) * (long) POWERS[zeros];
        }
        return Values.toLong(type, decimal());
    }

    private boolean readExponent(byte[] data, int from, int to) {
        if ((data[from] != 'e' && data[from] != 'E') || from + 1 == to) {
            return false;
        }
        boolean down = data[from + 1] == '-';
        int first = down || data[from + 1] == '+' ? from + 2 : from + 1;
        int exponent = 0;
        for (int at = first; at < to; at++) {
            exponent = exponent * 10 + data[at] - '0';
            if (data[at] < '0' || data[at] > '9' || exponent > LARGEST_EXPONENT) {
                return false;
            }
        }
        scale += down ? exponent : -exponent;
        return first < to;
    }

    /** Whether the double, rounded to as many digits as were written, gives those digits back. */
    private boolean holds(double size) {
        if (size < Double.MIN_NORMAL || size > Double.MAX_VALUE) {
            return size == 0 ? isZero() : size < 1 && holdsExactly(size);
        }
        if (digits <= SAFE_DOUBLE_DIGITS) {
            return true;
        }
        if (digits <= LONG_DIGITS && scale >= 0 && scale < POWERS.length) {
            double product = size * POWERS[scale];
            double error = Math.fma(size, POWERS[scale], -product);
            long whole = (long) product;
            if (Math.abs((double) (whole - mantissa) + (product - (double) whole) + error) <= 0.5) {
                return true;
            }
        }
        return holdsExactly(size);
    }

    private boolean holdsExactly(double size) {
        BigDecimal written = decimal().abs().stripTrailingZeros();
        // Double.toString does not always give the nearest decimal of its length, so accept its digits too.
        return new BigDecimal(size)
                                .setScale(written.scale(), RoundingMode.HALF_EVEN)
                                .compareTo(written)
                        == 0
                || BigDecimal.valueOf(size).compareTo(written) == 0;
    }

    private char[] chars() {
        if (chars.length < end - start) {
            chars = new char[LONGEST_TEXT];
        }
        for (int i = start; i < end; i++) {
            chars[i - start] = text[i] == ',' ? '.' : (char) text[i];
        }
        return chars;
    }
}
