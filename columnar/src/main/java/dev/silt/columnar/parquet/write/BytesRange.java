package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;

/** The min and max of strings, binary values or wide decimals. Long values are truncated to bounds that still hold. */
final class BytesRange implements ValueRange {
    private static final int MAX_BYTES = 64;

    private final DataType type;
    private final Kind kind;
    private byte[] min = new byte[0];
    private byte[] max = min;
    private boolean hasValues;
    private boolean exact = true;
    private boolean unbounded;

    BytesRange(LeafColumn column) {
        this.type = column.type();
        this.kind = Kind.of(type);
    }

    @Override
    public void add(Vector vector, int[] entries, int count) {
        if (count == 0) {
            return;
        }
        int[] offsets = ((BytesVector) vector).offsets();
        byte[] data = ((BytesVector) vector).data();
        int shared = 0;
        while (shareWord(offsets, data, entries, count, shared)) {
            shared += Long.BYTES;
        }
        // Only the first byte of a decimal is signed.
        long flip = kind == Kind.WIDE_DECIMAL && shared == 0 ? 0 : Long.MIN_VALUE;
        long extremes = extremes(offsets, data, entries, count, shared, flip);
        int low = (int) (extremes >> Integer.SIZE);
        int high = (int) extremes;
        exact &= offsets[low + 1] - offsets[low] <= MAX_BYTES && offsets[high + 1] - offsets[high] <= MAX_BYTES;
        byte[] upper = head(data, offsets[high], offsets[high + 1]);
        widen(
                head(data, offsets[low], offsets[low + 1]),
                upper.length < offsets[high + 1] - offsets[high] ? roundUp(upper) : upper);
    }

    @Override
    public boolean contains(Vector vector, int entry) {
        BytesVector source = (BytesVector) vector;
        int start = source.offsets()[entry];
        int end = source.offsets()[entry + 1];
        return hasValues
                && Order.compare(kind, min, 0, min.length, source.data(), start, end) <= 0
                && Order.compare(kind, max, 0, max.length, source.data(), start, end) >= 0;
    }

    /** Returns whether all values have the same eight bytes at offset {@code place}, as keys with a long prefix do. */
    private static boolean shareWord(int[] offsets, byte[] data, int[] entries, int count, int place) {
        if (offsets[entries[0] + 1] - offsets[entries[0]] < place + Long.BYTES) {
            return false;
        }
        long word = Words.get(data, offsets[entries[0]] + place);
        for (int i = 1; i < count; i++) {
            int at = offsets[entries[i]] + place;
            if (offsets[entries[i] + 1] - at < Long.BYTES || Words.get(data, at) != word) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the entries of the smallest and the largest value, in the high and the low half of a long. Most values
     * are ruled out by the eight bytes that follow the {@code shared} prefix.
     *
     * @param flip is XORed with those bytes so that a signed comparison orders them correctly
     */
    private static long extremes(int[] offsets, byte[] data, int[] entries, int count, int shared, long flip) {
        int low = entries[0];
        int high = low;
        long lowPrefix = Words.bigEndian(data, offsets[low] + shared, offsets[low + 1]) ^ flip;
        long highPrefix = lowPrefix;
        for (int i = 1; i < count; i++) {
            int entry = entries[i];
            int start = offsets[entry] + shared;
            int end = offsets[entry + 1];
            long prefix = Words.bigEndian(data, start, end) ^ flip;
            if (prefix <= lowPrefix
                    && (prefix < lowPrefix
                            || Words.compareAfterFirst(data, start, end, offsets[low] + shared, offsets[low + 1])
                                    < 0)) {
                low = entry;
                lowPrefix = prefix;
            }
            if (prefix >= highPrefix
                    && (prefix > highPrefix
                            || Words.compareAfterFirst(data, start, end, offsets[high] + shared, offsets[high + 1])
                                    > 0)) {
                high = entry;
                highPrefix = prefix;
            }
        }
        return (long) low << Integer.SIZE | high;
    }

    private int compare(byte[] left, byte[] right) {
        return Order.compare(kind, left, 0, left.length, right, 0, right.length);
    }

    /** Truncates a value to at most {@link #MAX_BYTES}, and a string only at a character boundary. */
    private byte[] head(byte[] data, int start, int end) {
        int cut = Math.min(end, start + MAX_BYTES);
        while (kind == Kind.STRING && cut < end && cut > start && (data[cut] & 0xc0) == 0x80) {
            cut--;
        }
        return Arrays.copyOfRange(data, start, cut);
    }

    /**
     * Returns an upper bound for all values that start with {@code head}, by incrementing its last character that can
     * be incremented. If there is none, the range becomes unbounded.
     */
    private byte[] roundUp(byte[] head) {
        for (int last = head.length - 1; last >= 0; last--) {
            // In a string, the incremented byte must still end a valid UTF-8 character.
            int value = head[last] & 0xff;
            boolean endsCharacter = last + 1 == head.length || (head[last + 1] & 0xc0) != 0x80;
            if (kind == Kind.STRING
                    ? endsCharacter && (value < 0x7f || (value >= 0x80 && value < 0xbf))
                    : value < 0xff) {
                byte[] raised = Arrays.copyOf(head, last + 1);
                raised[last]++;
                return raised;
            }
        }
        unbounded = true;
        return head;
    }

    private void widen(byte[] low, byte[] high) {
        min = hasValues && compare(min, low) <= 0 ? min : low;
        max = hasValues && compare(max, high) >= 0 ? max : high;
        hasValues = true;
    }

    @Override
    public boolean isBounded() {
        return hasValues && !unbounded;
    }

    @Override
    public boolean isExact() {
        return exact;
    }

    @Override
    public void include(ValueRange other) {
        BytesRange range = (BytesRange) other;
        if (range.hasValues) {
            widen(range.min, range.max);
            exact &= range.exact;
            unbounded |= range.unbounded;
        }
    }

    @Override
    public byte[] encoded(boolean upper) {
        return upper ? max : min;
    }

    /** Returns false for string bounds that are not valid UTF-8, since no Java string sorts as they do. */
    boolean isText() {
        return kind != Kind.STRING
                || (Arrays.equals(min, Values.toBytes(type, value(false)))
                        && Arrays.equals(max, Values.toBytes(type, value(true))));
    }

    @Override
    public Object value(boolean upper) {
        return Values.fromBytes(type, encoded(upper), 0, encoded(upper).length);
    }
}
