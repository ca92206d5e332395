package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column of any type that fits in 64 bits, held in a {@code long[]}.
 *
 * <p>Booleans are 0 and 1, dates are days and timestamps are microseconds since 1970, and decimals are unscaled.
 * Doubles are their raw bits, and so are floats after widening to double. The value in a null row is arbitrary.
 */
public final class LongVector extends Vector {
    /** Null if all rows have the value {@link #repeatedValue}. */
    private final long @Nullable [] values;

    private final long repeatedValue;

    /**
     * The array that {@link #values()} last filled with the constant. It is weak, so it goes once no caller uses it.
     */
    private volatile @Nullable WeakReference<long[]> expanded;

    /**
     * Creates a vector that shares the arrays.
     *
     * @throws IllegalArgumentException if the type does not fit in 64 bits, or an array is too short for
     *     {@code size} rows
     */
    public LongVector(DataType type, int size, long[] values, long @Nullable [] validity) {
        super(type, size, validity, false);
        require(!kind().isBytes() && !kind().isNested(), "a type that fits in 64 bits");
        require(values.length >= size, "a value for each row");
        this.values = isAllNull() ? Zeros.LONGS.atLeast(size) : values;
        this.repeatedValue = 0;
    }

    private LongVector(DataType type, int size, long value) {
        super(type, size, null, true);
        this.values = null;
        this.repeatedValue = value;
    }

    /**
     * Returns a column without nulls that shares {@code values}.
     *
     * @throws IllegalArgumentException if the type does not fit in 64 bits
     */
    public static LongVector of(DataType type, long[] values) {
        return new LongVector(type, values.length, values, null);
    }

    /** Returns a DOUBLE column with a copy of {@code values}. A null {@code validity} means that no row is null. */
    public static LongVector ofDoubles(double[] values, long @Nullable [] validity) {
        long[] bits = new long[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Double.doubleToRawLongBits(values[i]);
        }
        return new LongVector(DoubleType.DOUBLE, bits.length, bits, validity);
    }

    /** Returns the value of each row, in an array that the caller must not change. A constant may allocate it. */
    public long[] values() {
        return values == null ? expand() : values;
    }

    /** Returns a row's value in its stored form. It does not check whether the row is null. */
    public long getLong(int row) {
        return values == null ? repeatedValue : values[row];
    }

    /** Returns the value of a FLOAT or DOUBLE row. It does not check whether the row is null. */
    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    @Override
    public long fullBytes(int from, int to) {
        return (long) (to - from) * Long.BYTES;
    }

    @Override
    Object value(int row) {
        return Values.fromLong(type(), getLong(row));
    }

    @Override
    Vector withValidity(long @Nullable [] newValidity) {
        return new LongVector(type(), size(), values(), newValidity);
    }

    @Override
    Vector repeatedValue(int count) {
        return new LongVector(type(), count, getLong(0));
    }

    @Override
    boolean hasFirstValueOf(Vector other) {
        return getLong(0) == ((LongVector) other).getLong(0);
    }

    private long[] expand() {
        WeakReference<long[]> last = expanded;
        long[] array = last == null ? null : last.get();
        if (array == null) {
            array = new long[size()];
            Arrays.fill(array, repeatedValue);
            expanded = new WeakReference<>(array);
        }
        return array;
    }
}
