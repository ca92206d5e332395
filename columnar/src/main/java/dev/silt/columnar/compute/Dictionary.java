package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;

/**
 * Assigns ids from 0 to distinct values, in the order in which they are first seen.
 *
 * <p>It is an open-addressing hash table. Values are looked up {@link #STRIDE} at a time, in branch-free loops so that
 * their cache misses overlap. One loop reads each value's first slot, the next checks the entry found there, and only
 * the misses go on to probe further.
 */
public abstract sealed class Dictionary permits LongDictionary, BytesDictionary {
    /** Values taken between checks for room, which keeps that check out of the inner loops. */
    static final int STRIDE = 1024;

    /** Above this many slots the table is kept fuller, since cache misses then cost more than collisions. */
    private static final int SPARSE_SLOTS = 1 << 17;

    static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** One more than the id of the entry in each slot, or 0. At most a third are taken, or in a large table half. */
    int[] slots = new int[0];

    final int[] misses = new int[STRIDE];

    /** The number of slots in use, a power of two. */
    int length;

    int shift;
    int size;
    private int capacity;

    /** An empty dictionary for values of a type that is not nested. */
    public static Dictionary of(DataType type) {
        return Kind.of(type).isBytes() ? new BytesDictionary() : new LongDictionary();
    }

    public final int size() {
        return size;
    }

    /** Removes all entries but keeps the arrays, so vectors from {@link #entries} become invalid. */
    public void clear() {
        size = 0;
        length = 0;
    }

    /** The first {@code count} entries. */
    public abstract Vector entries(DataType type, int count);

    /** The bytes of all entries. */
    public abstract long valueBytes();

    /** The heap that it takes. */
    public abstract long heapBytes();

    abstract long hash(int id);

    abstract void growEntries(int capacity);

    /** Presizes the table for this many entries in total. */
    public final void expect(int entries) {
        makeRoom(entries + STRIDE - size);
    }

    /** Makes room for {@code count} more entries. */
    final void makeRoom(int count) {
        if (size + count > capacity) {
            capacity = Math.max(size + count, capacity + capacity / 2);
            growEntries(capacity);
        }
        long needed = Math.max(2L * (size + count), Math.min(SPARSE_SLOTS - 1, 3L * (size + count)));
        if (needed > length) {
            rehash(Math.toIntExact(Long.highestOneBit(needed) << 1));
        }
    }

    private void rehash(int newLength) {
        length = newLength;
        shift = Long.numberOfLeadingZeros(length) + 1;
        if (length > slots.length) {
            slots = new int[length];
        } else {
            Arrays.fill(slots, 0, length, 0);
        }
        for (int id = 0; id < size; id++) {
            int slot = (int) (hash(id) >>> shift);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (length - 1);
            }
            slots[slot] = id + 1;
        }
    }

    /** 1 if a slot was empty or its entry differs from the value wanted, else 0. */
    static int isMiss(int id, long difference) {
        return (int) ((difference | -difference | id) >>> 63);
    }

    /** Scrambles a value, so that the high bits of the result depend on all of its bits. */
    public static long mix(long value) {
        long mixed = value * GOLDEN_RATIO;
        return (mixed ^ (mixed >>> 32)) * GOLDEN_RATIO;
    }
}
