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
    public long heapBytes() {
        return 8L * entries.length + 4L * (slots.length + STRIDE);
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
        readSlots(values, from, count, ids, at);
        addMisses(values, from, findMisses(values, from, count, ids, at), ids, at);
    }

    private void readSlots(long[] values, int from, int count, int[] ids, int at) {
        int[] table = slots;
        int hashShift = shift;
        for (int i = 0; i < count; i++) {
            ids[at + i] = table[(int) (mix(values[from + i]) >>> hashShift)] - 1;
        }
    }

    private int findMisses(long[] values, int from, int count, int[] ids, int at) {
        long[] known = entries;
        int[] missed = misses;
        int missCount = 0;
        for (int i = 0; i < count; i++) {
            int id = ids[at + i];
            missed[missCount] = i;
            missCount += isMiss(id, known[id & ~(id >> 31)] ^ values[from + i]);
        }
        return missCount;
    }

    private void addMisses(long[] values, int from, int missCount, int[] ids, int at) {
        for (int i = 0; i < missCount; i++) {
            ids[at + misses[i]] = findOrAdd(values[from + misses[i]]);
        }
    }

    private int findOrAdd(long value) {
        for (int slot = (int) (mix(value) >>> shift); ; slot = (slot + 1) & (length - 1)) {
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
