package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Matches the values of a {@link LongVector} whose {@link #key} is from {@code low} to {@code high}, inclusive. */
record LongRange(long low, long high) implements ValueMatcher {
    static final LongRange TRUE = new LongRange(1, 1);
    private static final LongRange EMPTY = new LongRange(1, 0);

    /**
     * Returns a long that sorts as the row's value does, which differs from the stored long only for floating point.
     */
    static long key(Vector vector, int row) {
        long value = ((LongVector) vector).getLong(row);
        return vector.kind().isFloating() ? Order.floatingKey(value) : value;
    }

    /** The keys of all rows. */
    static long[] keys(Vector vector) {
        long[] values = ((LongVector) vector).values();
        if (!vector.kind().isFloating()) {
            return values;
        }
        long[] keys = new long[vector.size()];
        for (int row = 0; row < keys.length; row++) {
            keys[row] = Order.floatingKey(values[row]);
        }
        return keys;
    }

    /**
     * Returns the range of keys for which {@code key operator limit} holds. The limit may be fractional or beyond a
     * long.
     */
    static LongRange of(Operator operator, BigDecimal limit) {
        BigInteger floor = limit.setScale(0, RoundingMode.FLOOR).toBigInteger();
        BigInteger ceiling = limit.setScale(0, RoundingMode.CEILING).toBigInteger();
        BigInteger smallest = BigInteger.valueOf(Long.MIN_VALUE);
        BigInteger largest = BigInteger.valueOf(Long.MAX_VALUE);
        BigInteger low = operator.below ? smallest : smallest.max(operator.equal ? ceiling : floor.add(BigInteger.ONE));
        BigInteger high =
                operator.above ? largest : largest.min(operator.equal ? floor : ceiling.subtract(BigInteger.ONE));
        return low.compareTo(high) > 0 ? EMPTY : new LongRange(low.longValue(), high.longValue());
    }

    @Override
    public long[] matches(Vector values) {
        int size = values.size();
        long[] keys = keys(values);
        long[] bits = Bits.allocate(size);
        long width = high - low;
        for (int word = 0; word < bits.length && low <= high; word++) {
            long outside = 0;
            for (int row = word << 6, end = Math.min(size, row + 64); row < end; row++) {
                // A key is outside if offset > width, unsigned. The borrow bit of width - offset says so without a
                // branch.
                long offset = keys[row] - low;
                outside |= ((~width & offset) | (~(width ^ offset) & (width - offset))) >>> 63 << row;
            }
            bits[word] = ~outside;
        }
        return bits;
    }

    @Override
    public boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max) {
        return low <= high && (min == null || key(min, 0) <= high) && (max == null || key(max, 0) >= low);
    }

    @Override
    public boolean hasAll(@Nullable Vector min, @Nullable Vector max) {
        return low <= (min == null ? Long.MIN_VALUE : key(min, 0))
                && high >= (max == null ? Long.MAX_VALUE : key(max, 0));
    }

    @Override
    public @Nullable Vector end(DataType type, boolean upper) {
        long key = upper ? high : low;
        Kind kind = Kind.of(type);
        DataType holder = kind == Kind.DATE ? IntegerType.INTEGER : type;
        boolean inside =
                !kind.isFloating() && kind != Kind.BOOLEAN && key > Cast.smallest(holder) && key < Cast.largest(holder);
        return inside ? LongVector.of(type, new long[] {key}) : null;
    }

    @Override
    public @Nullable Vector members(DataType type) {
        return low == high ? end(type, false) : null;
    }
}
