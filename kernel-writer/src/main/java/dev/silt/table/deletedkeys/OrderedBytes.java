package dev.silt.table.deletedkeys;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Encodes a value as bytes that compare as the values do. Equal numbers have the same bytes whatever their types, as do
 * a date and its midnight, so that a key is still found after its column has been widened.
 */
final class OrderedBytes {
    private static final byte NULL = 0;
    private static final byte MINUS_INFINITY = 1;
    private static final byte NEGATIVE = 2;
    private static final byte ZERO = 3;
    private static final byte POSITIVE = 4;
    private static final byte INFINITY = 5;
    private static final byte NAN = 6;
    private static final byte TEXT = 7;

    private static final int EXPONENT_BIAS = 0x8000;
    private static final BigDecimal MICROS_PER_DAY = BigDecimal.valueOf(86_400_000_000L);
    private static final MathContext DIGITS_THAT_A_DOUBLE_KEEPS = new MathContext(15);

    private OrderedBytes() {}

    static boolean isText(Kind kind) {
        return kind == Kind.STRING || kind == Kind.BINARY;
    }

    /** The bytes of one row of several vectors, which compare by the first value that differs. */
    static byte[] of(List<Vector> columns, int row) {
        byte[] last = of(columns.get(columns.size() - 1), row);
        if (columns.size() == 1) {
            return last;
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Vector values : columns.subList(0, columns.size() - 1)) {
            // A number's encoding is self-delimiting. Text is terminated by two zeros, so each zero inside it is
            // escaped as 0, 1.
            boolean text = isText(values.kind());
            for (byte next : of(values, row)) {
                all.write(next);
                if (text && next == 0) {
                    all.write(1);
                }
            }
            all.writeBytes(new byte[text ? 2 : 0]);
        }
        all.writeBytes(last);
        return all.toByteArray();
    }

    /** The bytes of one row of a vector that is not nested. */
    static byte[] of(Vector values, int row) {
        Kind kind = values.kind();
        if (values.isNull(row)) {
            return new byte[] {NULL};
        } else if (isText(kind)) {
            BytesVector text = (BytesVector) values;
            int length = text.end(row) - text.start(row);
            return ByteBuffer.allocate(1 + length)
                    .put(TEXT)
                    .put(text.data(), text.start(row), length)
                    .array();
        } else if (Cast.isDecimal(kind)) {
            return of((BigDecimal) Objects.requireNonNull(values.get(row)));
        } else if (kind.isFloating()) {
            return of(((LongVector) values).getDouble(row));
        }
        BigDecimal whole = BigDecimal.valueOf(((LongVector) values).getLong(row));
        return of(kind == Kind.DATE ? whole.multiply(MICROS_PER_DAY) : whole);
    }

    /**
     * Encodes a double as the decimal of up to 15 digits that round-trips to it, if there is one, so that it equals
     * DECIMAL 0.1 when it is 0.1.
     */
    private static byte[] of(double value) {
        if (!Double.isFinite(value)) {
            return new byte[] {Double.isNaN(value) ? NAN : value > 0 ? INFINITY : MINUS_INFINITY};
        }
        BigDecimal exact = new BigDecimal(value);
        BigDecimal rounded = exact.round(DIGITS_THAT_A_DOUBLE_KEEPS);
        return of(rounded.doubleValue() == value ? rounded : exact);
    }

    private static byte[] of(BigDecimal value) {
        if (value.signum() == 0) {
            return new byte[] {ZERO};
        }
        BigDecimal magnitude = value.abs().stripTrailingZeros();
        String digits = magnitude.movePointRight(magnitude.scale()).toPlainString();
        int exponent = digits.length() - magnitude.scale() + EXPONENT_BIAS;
        int flip = value.signum() < 0 ? 0xff : 0;
        // The last byte is a zero, which makes a number sort before those whose digits continue its own.
        byte[] bytes = new byte[digits.length() + 4];
        Arrays.fill(bytes, (byte) flip);
        bytes[0] = value.signum() < 0 ? NEGATIVE : POSITIVE;
        bytes[1] = (byte) ((exponent >> Byte.SIZE) ^ flip);
        bytes[2] = (byte) (exponent ^ flip);
        for (int i = 0; i < digits.length(); i++) {
            bytes[3 + i] = (byte) (digits.charAt(i) ^ flip);
        }
        return bytes;
    }
}
