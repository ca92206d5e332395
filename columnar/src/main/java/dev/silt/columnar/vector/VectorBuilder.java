package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a vector by appending rows. {@link #build} hands over the arrays, so a builder can be used only once. */
public abstract sealed class VectorBuilder permits LongBuilder, BytesBuilder, StructBuilder, ListBuilder {
    final DataType type;
    int size;
    private long @Nullable [] validity;

    VectorBuilder(DataType type) {
        this.type = type;
    }

    /**
     * Returns a builder of the subclass that suits the type, with room for {@code capacity} rows. It grows as needed.
     *
     * @throws dev.silt.columnar.UnsupportedFeatureException if Silt does not support the type
     */
    public static VectorBuilder of(DataType type, int capacity) {
        Kind kind = Kind.of(type);
        if (kind.isNested()) {
            return type instanceof StructType struct
                    ? new StructBuilder(struct, capacity)
                    : new ListBuilder(type, capacity);
        }
        return kind.isBytes() ? new BytesBuilder(type, capacity) : new LongBuilder(type, capacity);
    }

    /** Returns the type of the vector that is being built. */
    public final DataType type() {
        return type;
    }

    /** Returns the number of rows appended so far. */
    public final int size() {
        return size;
    }

    /** Appends a null row. */
    public final void appendNull() {
        Bits.clear(validity(size + 1), size);
        appendFiller();
    }

    /**
     * Appends null, or a Java value of the class that {@link Vector#get} returns for the type.
     *
     * @throws ClassCastException if the value is of another class
     * @throws ArithmeticException if the type cannot hold a decimal, date or timestamp
     * @throws dev.silt.columnar.BadInputException if a string has an unpaired surrogate
     */
    public final void appendObject(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendValue(value);
        }
    }

    /** Returns the estimated heap bytes of the rows so far. */
    public abstract long bytes();

    /** Returns the vector of the appended rows. The builder must not be used afterwards. */
    public abstract Vector build();

    abstract void appendFiller();

    abstract void appendValue(Object value);

    final long @Nullable [] buildValidity() {
        return validity == null ? null : validity(size);
    }

    static int grown(int length, int needed) {
        return (int) Math.max(needed, Math.min(Integer.MAX_VALUE - 8, 2L * length));
    }

    // Bits start set and grow on demand, so that appending a value need not touch them.
    private long[] validity(int rows) {
        long[] bits = validity == null ? new long[0] : validity;
        int length = bits.length;
        if (length < Bits.words(rows)) {
            bits = Arrays.copyOf(bits, grown(length, Bits.words(rows)));
            Arrays.fill(bits, length, bits.length, -1L);
            validity = bits;
        }
        return bits;
    }
}
