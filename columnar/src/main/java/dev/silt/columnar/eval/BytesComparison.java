package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Matches the values of a {@link BytesVector} for which {@code value operator limit} holds. The limit is one row. */
record BytesComparison(Operator operator, BytesVector limit) implements ValueMatcher {
    @Override
    public long[] matches(Vector values) {
        BytesVector bytes = (BytesVector) values;
        if (operator == Operator.EQUAL) {
            return equal(bytes);
        }
        Kind kind = values.kind();
        byte[] data = bytes.data();
        byte[] other = limit.data();
        int from = limit.start(0);
        int to = limit.end(0);

        long[] bits = Bits.allocate(values.size());
        for (int row = 0; row < values.size(); row++) {
            int start = bytes.start(row);
            int end = bytes.end(row);
            if (!values.isNull(row) && operator.holds(Order.compare(kind, data, start, end, other, from, to))) {
                Bits.set(bits, row);
            }
        }
        return bits;
    }

    @Override
    public boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max) {
        int low = compare(min, -1);
        int high = compare(max, 1);
        return (operator.below && low < 0) || (operator.above && high > 0) || (operator.equal && low <= 0 && high >= 0);
    }

    @Override
    public boolean hasAll(@Nullable Vector min, @Nullable Vector max) {
        return operator.holds(compare(min, -1)) && operator.holds(compare(max, 1));
    }

    @Override
    public @Nullable Vector end(DataType type, boolean upper) {
        return (upper ? operator.above : operator.below) ? null : limit;
    }

    @Override
    public @Nullable Vector members(DataType type) {
        return operator == Operator.EQUAL ? limit : null;
    }

    /**
     * Tests equality. Comparing the length and first eight bytes rejects nearly all values with one predictable branch.
     */
    private long[] equal(BytesVector values) {
        byte[] data = values.data();
        int from = limit.start(0);
        int length = limit.end(0) - from;
        long head = Words.head(limit.data(), from, Math.min(length, Long.BYTES));
        long[] bits = Bits.allocate(values.size());
        for (int row = 0; row < values.size(); row++) {
            int start = values.start(row);
            int size = values.end(row) - start;
            if (((size ^ length) | (Words.head(data, start, Math.min(size, Long.BYTES)) ^ head)) == 0
                    && !values.isNull(row)
                    && Arrays.equals(data, start, start + size, limit.data(), from, from + length)) {
                Bits.set(bits, row);
            }
        }
        return bits;
    }

    private int compare(@Nullable Vector bound, int ifAbsent) {
        return bound == null ? ifAbsent : Order.compare(bound, 0, limit, 0);
    }
}
