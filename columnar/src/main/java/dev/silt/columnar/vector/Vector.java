package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in one batch.
 *
 * <p>A vector shares the arrays that it is given and returns, so they must not be changed afterwards. They may be
 * longer than the vector. Bit {@code i % 64} of validity word {@code i / 64} is set if row {@code i} is not null, and a
 * null validity means that no row is null.
 *
 * <p>A vector in which every row is null, or which was made by repeating one value, is {@linkplain #isConstant
 * constant} and takes no heap for its rows. It is read like any other.
 */
public abstract sealed class Vector permits LongVector, BytesVector, StructVector, ListVector {
    /** About what a vector's objects take beside its values. It matters in wide batches of few rows. */
    private static final int OBJECT_BYTES = 64;

    private final DataType type;
    private final Kind kind;
    private final int size;
    private final long @Nullable [] validity;
    private final int nullCount;
    private final boolean constant;

    /** {@code repeats} tells that the rows which are not null all have one value. */
    Vector(DataType type, int size, long @Nullable [] validity, boolean repeats) {
        this.type = type;
        this.kind = Kind.of(type);
        this.size = size;
        require(size >= 0 && (validity == null || validity.length >= Bits.words(size)), "a validity bit for each row");
        int words = Bits.words(size);
        nullCount = validity == null
                ? 0
                : validity == Zeros.LONGS.existing(words) ? size : size - Bits.count(validity, 0, size);
        this.validity = nullCount == 0 ? null : nullCount == size ? Zeros.LONGS.atLeast(words) : validity;
        constant = size > 0 && (nullCount == size || (repeats && nullCount == 0));
    }

    /**
     * Returns a vector of the given Java values, as {@link VectorBuilder#appendObject} takes them.
     *
     * @throws ClassCastException if a value is not of the class that {@link #get} returns for the type
     * @throws ArithmeticException if the type cannot hold a decimal, date or timestamp
     * @throws dev.silt.columnar.BadInputException if a string has an unpaired surrogate
     */
    public static Vector of(DataType type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = VectorBuilder.of(type, values.size());
        for (Object value : values) {
            builder.appendObject(value);
        }
        return builder.build();
    }

    /** Returns a vector with one Java value, or null, in every row. It takes values and throws as {@link #of} does. */
    public static Vector repeat(DataType type, @Nullable Object value, int size) {
        if (value == null) {
            return nulls(type, size);
        }
        return of(type, List.of(value)).repeated(size);
    }

    static Vector nulls(DataType type, int size) {
        long[] validity = Zeros.LONGS.atLeast(Bits.words(size));
        if (type instanceof StructType struct) {
            List<Vector> fields = new ArrayList<>(struct.length());
            for (StructField field : struct.fields()) {
                fields.add(nulls(field.getDataType(), size));
            }
            return new StructVector(struct, size, fields, validity);
        }
        Kind kind = Kind.of(type);
        if (kind.isNested()) {
            return new ListVector(
                    type, size, Zeros.INTS.atLeast(size + 1), nulls(ListVector.elementType(type), 0), validity);
        }
        return kind.isBytes()
                ? new BytesVector(type, size, Zeros.INTS.atLeast(size + 1), BytesVector.NO_DATA, validity)
                : new LongVector(type, size, Zeros.LONGS.atLeast(size), validity);
    }

    /**
     * Returns a vector of {@code count} rows that all have the value of this one's first row.
     *
     * @throws IndexOutOfBoundsException if this vector is empty
     */
    public final Vector repeated(int count) {
        if (constant && count == size) {
            return this;
        }
        return isNull(Objects.checkIndex(0, size)) ? nulls(type, count) : repeatedValue(count);
    }

    /**
     * Returns whether the rows are all null, or are known to have one value. The values are not scanned, and a repeated
     * long string or nested value never counts.
     */
    public final boolean isConstant() {
        return constant;
    }

    /** Returns whether both vectors are constant, with the same value. They must have the same type. */
    public final boolean isSameConstant(Vector other) {
        return constant
                && other.constant
                && isAllNull() == other.isAllNull()
                && (isAllNull() || hasFirstValueOf(other));
    }

    /** Returns whether there is at least one row, and all rows are null. */
    public final boolean isAllNull() {
        return constant && nullCount > 0;
    }

    /** Returns the Delta type of the values. */
    public final DataType type() {
        return type;
    }

    /** Returns the kind of {@link #type}. */
    public final Kind kind() {
        return kind;
    }

    /** Returns the number of rows. */
    public final int size() {
        return size;
    }

    /** Returns the validity bits, or null if no row is null. */
    public final long @Nullable [] validity() {
        return validity;
    }

    /** Returns whether a row, counted from 0, is null. */
    public final boolean isNull(int row) {
        return validity != null && !Bits.get(validity, row);
    }

    /** Returns the number of null rows. */
    public final int nullCount() {
        return nullCount;
    }

    /**
     * Returns one row as null or a Java value: Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal,
     * LocalDate, Instant (timestamp), LocalDateTime (timestamp_ntz), String, byte[],
     * {@link dev.silt.columnar.variant.Variant}, List, or Map (a map, or a struct by field name).
     *
     * @throws IndexOutOfBoundsException if there is no such row
     */
    public final @Nullable Object get(int row) {
        return isNull(Objects.checkIndex(row, size)) ? null : value(row);
    }

    /**
     * Estimates the heap bytes of the rows from {@code from} until {@code to}. A dictionary id usually counts as an
     * average entry, and a constant as nothing.
     */
    public long bytes(int from, int to) {
        return constant ? 0 : fullBytes(from, to);
    }

    /** Like {@link #bytes}, but counts a constant as if it were stored for each row. */
    public abstract long fullBytes(int from, int to);

    /** Returns this vector with nulls also where the bit in {@code valid} is clear. A null array changes nothing. */
    public final Vector masked(long @Nullable [] valid) {
        if (valid == null || isAllNull() || (constant && Bits.count(valid, 0, size) == size)) {
            return this;
        }
        long[] both = Bits.and(validity, valid, size);
        return both == validity ? this : withValidity(both);
    }

    abstract Object value(int row);

    abstract Vector withValidity(long @Nullable [] newValidity);

    Vector repeatedValue(int count) {
        return of(type, Collections.nCopies(count, value(0)));
    }

    boolean hasFirstValueOf(Vector other) {
        return false;
    }

    /** The number of vectors inside this one, at any depth. */
    int innerVectors() {
        return 0;
    }

    /** Returns these rows' share of the object overhead of {@code vectors} vectors. */
    final long objectBytes(int vectors, int from, int to) {
        return from == to ? 0 : (long) ((double) vectors * OBJECT_BYTES * (to - from) / size);
    }

    final void require(boolean condition, String what) {
        if (!condition) {
            throw new IllegalArgumentException(
                    "A " + getClass().getSimpleName() + " of " + size + " rows of " + type + " needs " + what + ".");
        }
    }
}
