package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * A column of any type that fits in 64 bits, so that each loop over fixed-width values exists once.
 *
 * <p>Booleans are 0 and 1, dates are days and timestamps microseconds since 1970, and decimals are unscaled. Doubles
 * are their raw bits, and so are floats after widening to double. The value in a null row is arbitrary.
 */
public final class LongVector extends Vector {
    private final long[] values;

    public LongVector(DataType type, int size, long[] values, long @Nullable [] validity) {
        super(type, size, validity);
        require(!kind().isBytes() && !kind().isNested(), "a type that fits in 64 bits");
        require(values.length >= size, "a value for each row");
        this.values = values;
    }

    /** A column without nulls that shares {@code values}. */
    public static LongVector of(DataType type, long[] values) {
        return new LongVector(type, values.length, values, null);
    }

    /** A DOUBLE column with a copy of {@code values}. */
    public static LongVector ofDoubles(double[] values, long @Nullable [] validity) {
        long[] bits = new long[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Double.doubleToRawLongBits(values[i]);
        }
        return new LongVector(DoubleType.DOUBLE, bits.length, bits, validity);
    }

    public long[] values() {
        return values;
    }

    public long getLong(int row) {
        return values[row];
    }

    /** The value of a FLOAT or DOUBLE row. */
    public double getDouble(int row) {
        return Double.longBitsToDouble(values[row]);
    }

    @Override
    public long bytes(int from, int to) {
        return (long) (to - from) * Long.BYTES;
    }

    @Override
    Object value(int row) {
        return Values.fromLong(type(), values[row]);
    }

    @Override
    Vector withValidity(long @Nullable [] newValidity) {
        return new LongVector(type(), size(), values, newValidity);
    }
}
