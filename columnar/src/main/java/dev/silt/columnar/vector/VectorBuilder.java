package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a vector by appending rows. {@link #build} hands over the arrays, so a builder is used once. */
public abstract sealed class VectorBuilder permits LongBuilder, BytesBuilder, StructBuilder, ListBuilder {
    final DataType type;
    int size;
    private long @Nullable [] validity;

    VectorBuilder(DataType type) {
        this.type = type;
    }

    /** A builder of the subclass that suits the type, with room for {@code capacity} rows before it must grow. */
    public static VectorBuilder of(DataType type, int capacity) {
        Kind kind = Kind.of(type);
        if (kind.isNested()) {
            return type instanceof StructType struct
                    ? new StructBuilder(struct, capacity)
                    : new ListBuilder(type, capacity);
        }
        return kind.isBytes() ? new BytesBuilder(type, capacity) : new LongBuilder(type, capacity);
    }

    public final DataType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public final void appendNull() {
        Bits.clear(validity(size + 1), size);
        appendFiller();
    }

    /** Appends null or a Java value of the class that {@link Vector#get} returns for the type. */
    public final void appendObject(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendValue(value);
        }
    }

    /** The heap bytes of the rows so far. */
    public abstract long bytes();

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
