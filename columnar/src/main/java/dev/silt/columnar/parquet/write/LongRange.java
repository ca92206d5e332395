package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;

/** The range of values that are held in longs. Floating values are tracked by their {@link Order#floatingKey}. */
final class LongRange implements ValueRange {
    private final LeafColumn column;
    private final boolean floating;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    LongRange(LeafColumn column) {
        this.column = column;
        this.floating = Kind.of(column.type()).isFloating();
    }

    void add(long[] values, int from, int count) {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (int i = from; i < from + count; i++) {
            low = Math.min(low, values[i]);
            high = Math.max(high, values[i]);
        }
        if (floating && count > 0) {
            // Doubles without a sign bit are ordered as their bits are.
            if (low < 0) {
                addFloating(values, from, count);
                return;
            }
            low = Order.floatingKey(low);
            high = Order.floatingKey(high);
        }
        widen(low, high);
    }

    private void addFloating(long[] values, int from, int count) {
        long low = min;
        long high = max;
        for (int i = from; i < from + count; i++) {
            long key = Order.floatingKey(values[i]);
            low = Math.min(low, key);
            high = Math.max(high, key);
        }
        widen(low, high);
    }

    private void widen(long low, long high) {
        min = Math.min(min, low);
        max = Math.max(max, high);
    }

    @Override
    public boolean isBounded() {
        return min <= max && !(floating && max == Order.NAN_KEY);
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public void include(ValueRange other) {
        widen(((LongRange) other).min, ((LongRange) other).max);
    }

    @Override
    public byte[] encoded(boolean upper) {
        ByteSink out = new ByteSink();
        PlainEncoder.encode(column.physicalType(), new long[] {bound(upper)}, 1, out);
        return out.toByteArray();
    }

    @Override
    public Object value(boolean upper) {
        return Values.fromLong(column.type(), bound(upper));
    }

    /** A zero bound is -0.0 below and 0.0 above, since either may occur. */
    private long bound(boolean upper) {
        long key = upper ? max : min;
        if (!floating) {
            return key;
        }
        return key == 0 && !upper ? Double.doubleToRawLongBits(-0.0) : Order.floatingBits(key);
    }
}
