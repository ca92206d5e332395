package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import java.util.Arrays;

/** Builds a flat {@link BytesVector}. */
public final class BytesBuilder extends VectorBuilder {
    private int[] offsets;
    private byte[] data;

    /** Creates a builder with room for {@code capacity} rows. It grows as needed. */
    public BytesBuilder(DataType type, int capacity) {
        this(type, capacity, (int) Math.min(8L * capacity, 1 << 20));
    }

    /**
     * Creates a builder with room for {@code capacity} rows of {@code dataCapacity} bytes in total. It grows as needed.
     */
    public BytesBuilder(DataType type, int capacity, int dataCapacity) {
        super(type);
        offsets = new int[capacity + 1];
        data = new byte[dataCapacity];
    }

    /** Appends a copy of some bytes, in the form that {@link BytesVector} describes. */
    public void append(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, reserve(length), position(), length);
        endValue(length);
    }

    /**
     * Appends a value to a STRING column.
     *
     * @throws dev.silt.columnar.BadInputException if it has an unpaired surrogate, which UTF-8 cannot store
     */
    public void append(String value) {
        appendValue(value);
    }

    /** Makes room for {@code length} more bytes, and returns the array in which to put them, at {@link #position}. */
    public byte[] reserve(int length) {
        if (data.length - position() < length) {
            data = Arrays.copyOf(data, grown(data.length, Math.addExact(position(), length)));
        }
        return data;
    }

    /** Returns the offset at which the next value starts in the array that {@link #reserve} returns. */
    public int position() {
        return offsets[size];
    }

    /** Appends the {@code length} bytes that were put at {@link #position}. */
    public void endValue(int length) {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 2));
        }
        offsets[size + 1] = offsets[size] + length;
        size++;
    }

    @Override
    public long bytes() {
        return (long) size * Integer.BYTES + position();
    }

    @Override
    public BytesVector build() {
        return new BytesVector(type, size, offsets, data, buildValidity());
    }

    @Override
    void appendFiller() {
        endValue(0);
    }

    @Override
    void appendValue(Object value) {
        byte[] bytes = Values.toBytes(type, Values.requireWhole(value));
        append(bytes, 0, bytes.length);
    }
}
