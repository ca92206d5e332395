package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in one batch.
 *
 * <p>A vector shares the arrays that it is given and hands out, so nobody may change them afterwards. They may be longer
 * than the vector. Bit {@code i % 64} of validity word {@code i / 64} is set if row {@code i} has a value; a null
 * validity means that all rows have one.
 */
public abstract sealed class Vector permits LongVector, BytesVector, StructVector, ListVector {
    private final DataType type;
    private final Kind kind;
    private final int size;
    private final long @Nullable [] validity;

    Vector(DataType type, int size, long @Nullable [] validity) {
        this.type = type;
        this.kind = Kind.of(type);
        this.size = size;
        require(size >= 0 && (validity == null || validity.length >= Bits.words(size)), "a validity bit for each row");
        this.validity = validity == null || Bits.count(validity, 0, size) == size ? null : validity;
    }

    /** A vector of the given Java values, of the classes that {@link #get} returns. */
    public static Vector of(DataType type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = VectorBuilder.of(type, values.size());
        for (Object value : values) {
            builder.appendObject(value);
        }
        return builder.build();
    }

    /** A vector that holds one Java value, or null, in every row. */
    public static Vector repeat(DataType type, @Nullable Object value, int size) {
        Kind kind = Kind.of(type);
        if (kind.isNested()) {
            return of(type, Collections.nCopies(size, value));
        }
        long[] validity = value == null ? Bits.allocate(size) : null;
        if (kind.isBytes()) {
            byte[] bytes = value == null ? new byte[0] : Values.toBytes(type, Values.requireWhole(value));
            return new BytesVector(type, 1, new int[] {0, bytes.length}, bytes, null)
                    .select(size, new int[size], validity);
        }
        long[] values = new long[size];
        if (value != null) {
            Arrays.fill(values, Values.toLong(type, value));
        }
        return new LongVector(type, size, values, validity);
    }

    public final DataType type() {
        return type;
    }

    public final Kind kind() {
        return kind;
    }

    public final int size() {
        return size;
    }

    /** The validity bits, or null if no row is null. */
    public final long @Nullable [] validity() {
        return validity;
    }

    public final boolean isNull(int row) {
        return validity != null && !Bits.get(validity, row);
    }

    public final int nullCount() {
        return validity == null ? 0 : size - Bits.count(validity, 0, size);
    }

    /**
     * One row as a Java value: Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal, LocalDate, Instant
     * (timestamp), LocalDateTime (timestamp_ntz), String, byte[], List, or Map (a map, or a struct by field name).
     */
    public final @Nullable Object get(int row) {
        return isNull(Objects.checkIndex(row, size)) ? null : value(row);
    }

    /** The heap bytes of the rows from {@code from} until {@code to}, taking a dictionary id as an average entry. */
    public abstract long bytes(int from, int to);

    /** This vector with null also in the rows whose bit in {@code valid} is clear. */
    public final Vector masked(long @Nullable [] valid) {
        long[] both = Bits.and(validity, valid, size);
        return both == validity ? this : withValidity(both);
    }

    abstract Object value(int row);

    abstract Vector withValidity(long @Nullable [] newValidity);

    final void require(boolean condition, String what) {
        if (!condition) {
            throw new IllegalArgumentException(
                    "A " + getClass().getSimpleName() + " of " + size + " rows of " + type + " needs " + what + ".");
        }
    }
}
