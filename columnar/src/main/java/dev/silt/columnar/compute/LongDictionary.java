package dev.silt.columnar.compute;

import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;

/** A dictionary of 64-bit values, which are equal if their bits are. */
public final class LongDictionary extends Dictionary {
    private long[] entries = new long[0];

    /** Puts the ids of {@code count} values from {@code from} into {@code ids} from {@code at}, adding those that are new. */
    public void intern(long[] values, int from, int count, int[] ids, int at) {
        for (int done = 0; done < count; done += STRIDE) {
            int step = Math.min(STRIDE, count - done);
            makeRoom(step);
            probe(values, from + done, step, ids, at + done);
        }
    }

    @Override
    public LongVector entries(DataType type, int count) {
        return new LongVector(type, count, entries, null);
    }

    @Override
    public long valueBytes() {
        return (long) size * Long.BYTES;
    }

    @Override
    long hash(int id) {
        return mix(entries[id]);
    }

    @Override
    void growEntries(int capacity) {
        entries = Arrays.copyOf(entries, capacity);
    }

    private void probe(long[] values, int from, int count, int[] ids, int at) {
        int[] table = slots;
        long[] known = entries;
        int mask = table.length - 1;
        int hashShift = shift;
        for (int i = 0; i < count; i++) {
            long value = values[from + i];
            int slot = (int) (mix(value) >>> hashShift);
            int id = table[slot] - 1;
            if (id < 0 || known[id] != value) {
                id = findOrAdd(value, slot, mask);
            }
            ids[at + i] = id;
        }
    }

    private int findOrAdd(long value, int firstSlot, int mask) {
        for (int slot = firstSlot; ; slot = (slot + 1) & mask) {
            int id = slots[slot] - 1;
            if (id < 0) {
                entries[size] = value;
                slots[slot] = ++size;
                return size - 1;
            }
            if (entries[id] == value) {
                return id;
            }
        }
    }
}
