package dev.silt.table.deletedkeys;

import java.util.Arrays;
import java.util.Comparator;

/**
 * A row of a sequenced merge, or a stored delete, reduced to the hash of its key and its sequence value.
 *
 * @param high the first 64 bits of the key's salted hash
 * @param low the next 64 bits
 * @param sequence as {@link OrderedBytes} encodes it
 * @param tag for a stored delete its time in milliseconds, and for an event in a merge the number of its source row
 */
public record KeyEvent(long high, long low, byte[] sequence, long tag) {
    /** The order of the events in a file. */
    public static final Comparator<KeyEvent> BY_HASH = (left, right) -> left.high != right.high
            ? Long.compareUnsigned(left.high, right.high)
            : Long.compareUnsigned(left.low, right.low);

    boolean isAfter(byte[] otherSequence) {
        return Arrays.compareUnsigned(sequence, otherSequence) > 0;
    }

    /** Hashes are spread evenly, so buckets that each take an equal range of them are about equally full. */
    int bucket(int buckets) {
        return (int) (((high >>> Integer.SIZE) * buckets) >>> Integer.SIZE);
    }
}
