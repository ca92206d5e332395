package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;

/** The min and max of values that are held in longs. Floating-point values use their {@link Order#floatingKey}. */
final class LongRange implements ValueRange {
    private static final int BLOCK = 512;

    private final LeafColumn column;
    private final boolean floating;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    LongRange(LeafColumn column) {
        this.column = column;
        this.floating = Kind.of(column.type()).isFloating();
    }

    void add(long[] values, int from, int count) {
        if (floating) {
            addFloating(values, from, from + count);
        } else {
            addWhole(values, from, from + count);
        }
    }

    @Override
    public void add(Vector source, int[] entries, int count) {
        long[] block = new long[Math.min(count, BLOCK)];
        for (int done = 0; done < count; done += BLOCK) {
            int step = Math.min(BLOCK, count - done);
            Gather.longs(((LongVector) source).values(), entries, done, step, block, 0);
            add(block, 0, step);
        }
    }

    @Override
    public boolean contains(Vector source, int entry) {
        long value = ((LongVector) source).getLong(entry);
        long key = floating ? Order.floatingKey(value) : value;
        return min <= key && key <= max;
    }

    // A new bound is rare, so these branches are well predicted. Math.min and max would make each iteration depend on
    // the previous one.
    private void addWhole(long[] values, int from, int to) {
        long low = min;
        long high = max;
        for (int i = from; i < to; i++) {
            long value = values[i];
            if (value < low) {
                low = value;
            }
            if (value > high) {
                high = value;
            }
        }
        widen(low, high);
    }

    private void addFloating(long[] values, int from, int to) {
        long low = min;
        long high = max;
        for (int i = from; i < to; i++) {
            long key = Order.floatingKey(values[i]);
            if (key < low) {
                low = key;
            }
            if (key > high) {
                high = key;
            }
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

    /** As Parquet requires, a zero is written as -0.0 in the min and 0.0 in the max, since either may occur. */
    private long bound(boolean upper) {
        long key = upper ? max : min;
        if (!floating) {
            return key;
        }
        return key == 0 && !upper ? Double.doubleToRawLongBits(-0.0) : Order.floatingBits(key);
    }
}
