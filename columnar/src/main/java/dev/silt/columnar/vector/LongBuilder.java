package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import java.util.Arrays;

/** Builds a {@link LongVector}. */
public final class LongBuilder extends VectorBuilder {
    private long[] values;

    /** Creates a builder with room for {@code capacity} rows. It grows as needed. */
    public LongBuilder(DataType type, int capacity) {
        super(type);
        values = new long[capacity];
    }

    /** Appends a value in the form that {@link LongVector} describes. */
    public void append(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, grown(size, size + 1));
        }
        values[size++] = value;
    }

    /** Appends to a FLOAT or DOUBLE column. */
    public void appendDouble(double value) {
        append(Double.doubleToRawLongBits(value));
    }

    @Override
    public long bytes() {
        return (long) size * Long.BYTES;
    }

    @Override
    public LongVector build() {
        return new LongVector(type, size, values, buildValidity());
    }

    @Override
    void appendFiller() {
        append(0);
    }

    @Override
    void appendValue(Object value) {
        append(Values.toLong(type, value));
    }
}
