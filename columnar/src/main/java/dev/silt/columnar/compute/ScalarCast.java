package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One cast of one vector to a type that is not nested. Common pairs of types have a loop on primitives. */
final class ScalarCast {
    private static final double TWO_TO_THE_63 = 0x1p63;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    private final Vector source;
    private final DataType type;
    private final Kind from;
    private final Kind to;
    private final int size;
    private final boolean orNull;
    private long @Nullable [] castable;

    ScalarCast(Vector source, DataType type, boolean orNull) {
        this.source = source;
        this.type = type;
        this.from = source.kind();
        this.to = Kind.of(type);
        this.size = source.size();
        this.orNull = orNull;
    }

    Vector run() {
        long[] values = null;
        if (source instanceof LongVector longs && !to.isBytes()) {
            values = fromLongs(longs.values());
        } else if (from == Kind.STRING && (Cast.isIntegral(to) || Cast.isTemporal(to))) {
            values = fromText((BytesVector) source);
        } else if (source instanceof BytesVector bytes && sameBytes()) {
            return retyped(bytes);
        }
        return values == null
                ? byValue()
                : new LongVector(type, size, values, Bits.and(source.validity(), castable, size));
    }

    private boolean sameBytes() {
        if (source.type() instanceof DecimalType narrow && type instanceof DecimalType wide) {
            return narrow.getScale() == wide.getScale() && narrow.getPrecision() <= wide.getPrecision();
        }
        // BINARY to STRING is left out, because it must check that each value is UTF-8.
        return from == Kind.STRING && (to == Kind.BINARY || to == Kind.STRING);
    }

    private Vector retyped(BytesVector bytes) {
        BytesVector dictionary = bytes.dictionary();
        int[] ids = bytes.ids();
        return dictionary == null || ids == null
                ? new BytesVector(type, size, bytes.offsets(), bytes.data(), bytes.validity())
                : new BytesVector(type, dictionary.size(), bytes.offsets(), bytes.data(), null)
                        .select(size, ids, bytes.validity());
    }

    /** Casts with a loop on primitives, or returns null if this pair of types has none. */
    private long @Nullable [] fromLongs(long[] values) {
        boolean exactSource = Cast.isIntegral(from) || from == Kind.DECIMAL || from == Kind.BOOLEAN;
        if (exactSource && (Cast.isIntegral(to) || to == Kind.DECIMAL)) {
            return rescale(values, Cast.scale(type) - Cast.scale(source.type()));
        }
        if (exactSource && to == Kind.DOUBLE) {
            return toDoubles(values, Cast.scale(source.type()));
        }
        if (from.isFloating() && Cast.isIntegral(to)) {
            return truncate(values);
        }
        if (Cast.isTemporal(from) && Cast.isTemporal(to)) {
            return to == Kind.DATE
                    ? toDays(values)
                    : from == Kind.DATE ? multiply(values, Days.MICROS_PER_DAY) : values;
        }
        return from == Kind.FLOAT && to == Kind.DOUBLE ? values : null;
    }

    private long[] rescale(long[] values, int digits) {
        long factor = Cast.powerOfTen(Math.abs(digits));
        if (digits >= 0) {
            return multiply(values, factor);
        }
        long half = to == Kind.DECIMAL ? factor / 2 : 0;
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            result[row] = (values[row] + (values[row] < 0 ? -half : half)) / factor;
        }
        return multiply(result, 1);
    }

    /** Also checks that each product is in the type's range. */
    private long[] multiply(long[] values, long factor) {
        long low = Cast.smallest(type) / factor;
        long high = Cast.largest(type) / factor;
        for (int row = 0; row < size; row++) {
            if (values[row] < low || values[row] > high) {
                fail(row);
            }
        }
        if (factor == 1) {
            return values;
        }
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            result[row] = values[row] * factor;
        }
        return result;
    }

    private long[] toDoubles(long[] values, int scale) {
        double divisor = (double) Cast.powerOfTen(scale);
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            long value = values[row];
            boolean roundsOnce = scale == 0 || (value < LARGEST_EXACT_DOUBLE && value > -LARGEST_EXACT_DOUBLE);
            result[row] = Double.doubleToRawLongBits(
                    roundsOnce
                            ? (double) value / divisor
                            : BigDecimal.valueOf(value, scale).doubleValue());
        }
        return result;
    }

    private long[] truncate(long[] values) {
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            double value = Double.longBitsToDouble(values[row]);
            result[row] = (long) value;
            if (Math.abs(value) > TWO_TO_THE_63 || Double.isNaN(value)) {
                fail(row);
            }
        }
        return multiply(result, 1);
    }

    private long[] toDays(long[] micros) {
        long[] days = new long[size];
        for (int row = 0; row < size; row++) {
            days[row] = Days.ofMicros(micros[row]);
        }
        return days;
    }

    private long[] fromText(BytesVector text) {
        byte[] data = text.data();
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            int start = text.start(row);
            int end = text.end(row);
            while (start < end && isBlank(data[start])) {
                start++;
            }
            while (start < end && isBlank(data[end - 1])) {
                end--;
            }
            if (Cast.isIntegral(to)) {
                result[row] = parseInteger(data, start, end, row);
            } else {
                result[row] = to == Kind.DATE
                        ? DateTimeText.castDate(data, start, end)
                        : DateTimeText.castTimestamp(data, start, end, to == Kind.TIMESTAMP);
                if (result[row] == DateTimeText.INVALID) {
                    fail(row);
                }
            }
        }
        return Cast.isIntegral(to) ? multiply(result, 1) : result;
    }

    private static boolean isBlank(byte character) {
        return (character >= 0 && character <= ' ') || character == 0x7f;
    }

    private long parseInteger(byte[] data, int start, int end, int row) {
        boolean negative = start < end && data[start] == '-';
        int at = negative || (start < end && data[start] == '+') ? start + 1 : start;
        boolean valid = at < end;
        // Accumulate as a negative number, so that Long.MIN_VALUE can be parsed.
        long sum = 0;
        for (; at < end && valid; at++) {
            int digit = data[at] - '0';
            valid = digit >= 0 && digit <= 9 && sum >= Long.MIN_VALUE / 10 && sum * 10 - digit <= 0;
            sum = sum * 10 - digit;
        }
        if (!valid || (!negative && sum == Long.MIN_VALUE)) {
            fail(row);
        }
        return negative ? sum : -sum;
    }

    private Vector byValue() {
        VectorBuilder result = VectorBuilder.of(type, size);
        for (int row = 0; row < size; row++) {
            Object value = source.get(row);
            try {
                result.appendObject(value == null ? null : ValueCast.convert(source.type(), value, type));
            } catch (ArithmeticException e) {
                fail(row);
                result.appendNull();
            }
        }
        return result.build();
    }

    private void fail(int row) {
        if (source.isNull(row)) {
            return;
        }
        if (!orNull) {
            throw new EvaluationException(
                    row,
                    ValueText.quote(source.type(), source.get(row))
                            + (from == Kind.STRING ? " is not " : " does not fit in ")
                            + TypeNames.withArticle(type));
        }
        castable = castable == null ? Bits.allSet(size) : castable;
        Bits.clear(castable, row);
    }
}
