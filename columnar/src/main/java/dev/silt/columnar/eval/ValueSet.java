package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The list of an IN: hashed to test rows, and sorted to test bounds. */
final class ValueSet implements ValueMatcher {
    private static final long SPREAD = 0x9e3779b97f4a7c15L;
    private static final int LAST_BYTE = Long.SIZE - Byte.SIZE;

    private final Vector sorted;
    private final long[] keys;

    /**
     * A hash table with open addressing, at most a quarter full. A slot holds an index into {@code sorted} plus one, or
     * 0.
     */
    private final int[] slots;

    private final int shift;

    /** {@code values} has at least one row and no null. */
    ValueSet(Vector values) {
        int[] order = IntStream.range(0, values.size())
                .boxed()
                .sorted((left, right) -> Order.compare(values, left, values, right))
                .mapToInt(Integer::intValue)
                .toArray();
        int distinct = 0;
        for (int row : order) {
            if (distinct == 0 || Order.compare(values, order[distinct - 1], values, row) != 0) {
                order[distinct++] = row;
            }
        }
        sorted = Gather.rows(values, order, 0, distinct);
        keys = keys(sorted);
        slots = new int[Integer.highestOneBit(distinct) * 8];
        shift = Long.numberOfLeadingZeros(slots.length - 1L);
        for (int row = 0; row < distinct; row++) {
            int slot = firstSlot(keys[row]);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = row + 1;
        }
    }

    /**
     * Returns a key for each row. Equal values have equal keys. Different values can share a key only if they are byte
     * strings of eight bytes or more, whose keys are negative hashes.
     */
    private static long[] keys(Vector values) {
        if (!(values instanceof BytesVector bytes)) {
            return LongRange.keys(values);
        }
        long[] hashes = new long[values.size()];
        byte[] data = bytes.data();
        for (int row = 0; row < hashes.length; row++) {
            int at = bytes.start(row);
            int end = bytes.end(row);
            hashes[row] = end - at < Long.BYTES
                    ? Words.head(data, at, end - at) | (long) (end - at) << LAST_BYTE
                    : hash(data, at, end) | Long.MIN_VALUE;
        }
        return hashes;
    }

    private static long hash(byte[] data, int start, int end) {
        long hash = (long) end - start;
        for (int at = start; at < end; at += Long.BYTES) {
            hash = Long.rotateLeft(
                    (hash ^ Words.head(data, at, Math.min(end - at, Long.BYTES))) * SPREAD, Integer.SIZE);
        }
        return hash;
    }

    private int firstSlot(long key) {
        return (int) ((key * SPREAD) >>> shift);
    }

    @Override
    public long[] matches(Vector values) {
        long[] rowKeys = keys(values);
        boolean keyDecides = values instanceof LongVector;
        long[] bits = Bits.allocate(values.size());
        for (int row = 0; row < values.size(); row++) {
            long key = rowKeys[row];
            for (int slot = firstSlot(key); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
                int member = slots[slot] - 1;
                if (keys[member] == key
                        && (keyDecides
                                || key >= 0
                                || (!values.isNull(row) && Order.compare(values, row, sorted, member) == 0))) {
                    Bits.set(bits, row);
                    break;
                }
            }
        }
        return bits;
    }

    @Override
    public boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max) {
        int first = 0;
        for (int end = sorted.size(); min != null && first < end; ) {
            int middle = (first + end) >>> 1;
            if (Order.compare(sorted, middle, min, 0) < 0) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        return first < sorted.size() && (max == null || Order.compare(sorted, first, max, 0) <= 0);
    }

    @Override
    public Vector end(DataType type, boolean upper) {
        return Gather.rows(sorted, new int[] {upper ? sorted.size() - 1 : 0}, 0, 1);
    }

    @Override
    public Vector members(DataType type) {
        return sorted;
    }
}
