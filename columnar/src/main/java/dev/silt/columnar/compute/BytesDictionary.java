package dev.silt.columnar.compute;

import dev.silt.columnar.vector.BytesVector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary of byte strings.
 *
 * <p>Each entry has a key of two longs. A value of up to 15 bytes is its own key, so that finding it touches no bytes of
 * the dictionary; a longer one is keyed by its hash and length, and a match is then confirmed by its bytes.
 */
public final class BytesDictionary extends Dictionary {
    private static final int INLINE_BYTES = 15;

    /** A source's dictionary is mapped to this one's ids only if it has at most this many entries for each row seen. */
    private static final int ENTRIES_PER_ROW = 64;

    private long[] keys = new long[0];
    private int[] offsets = new int[1];
    private byte[] data = new byte[0];
    private final long[] probeKeys = new long[2 * STRIDE];
    private final int[] unseen = new int[STRIDE];
    private final int[] unseenIds = new int[STRIDE];
    private @Nullable BytesVector last;
    private long rowsOfLast;
    private @Nullable BytesVector translated;
    private int[] translation = new int[0];

    /**
     * Puts the ids of {@code count} values into {@code ids} from {@code at}, adding those that are new.
     *
     * @param entries the values, as indexes into {@code source.offsets()}
     */
    public void intern(BytesVector source, int[] entries, int count, int[] ids, int at) {
        BytesVector dictionary = source.dictionary();
        rowsOfLast = dictionary == last ? rowsOfLast + count : count;
        last = dictionary;
        if (dictionary != null && dictionary != translated && dictionary.size() <= rowsOfLast * ENTRIES_PER_ROW) {
            translated = dictionary;
            if (translation.length < dictionary.size()) {
                translation = new int[dictionary.size()];
            } else {
                Arrays.fill(translation, 0, dictionary.size(), 0);
            }
        }
        for (int from = 0; from < count; from += STRIDE) {
            int step = Math.min(STRIDE, count - from);
            if (dictionary != null && dictionary == translated) {
                translate(source, entries, from, step, ids, at + from);
            } else {
                probe(source, entries, from, step, ids, at + from);
            }
        }
    }

    /** Interns the rows of a slice into {@code ids} from {@code at}. A null row gets the id of whatever bytes it has. */
    public void intern(Slice slice, int[] ids, int at) {
        BytesVector source = (BytesVector) slice.vector();
        int[] entries = new int[Math.min(slice.size(), 4 * STRIDE)];
        for (int done = 0; done < slice.size(); done += entries.length) {
            int count = Math.min(entries.length, slice.size() - done);
            entriesOf(source, slice.from() + done, count, entries);
            intern(source, entries, count, ids, at + done);
        }
    }

    /** Fills {@code entries} with the indexes into {@code source.offsets()} of {@code count} rows from {@code from}. */
    private static void entriesOf(BytesVector source, int from, int count, int[] entries) {
        int[] ids = source.ids();
        if (ids != null) {
            System.arraycopy(ids, from, entries, 0, count);
        } else {
            Gather.sequence(from, count, entries);
        }
    }

    @Override
    public void clear() {
        super.clear();
        last = null;
        translated = null;
    }

    @Override
    public BytesVector entries(DataType type, int count) {
        return new BytesVector(type, count, offsets, data, null);
    }

    @Override
    public long valueBytes() {
        return offsets[size];
    }

    @Override
    public long heapBytes() {
        return data.length
                + 8L * (keys.length + probeKeys.length)
                + 4L * (offsets.length + slots.length + translation.length + 3 * STRIDE);
    }

    @Override
    long hash(int id) {
        return hash(keys[2 * id], keys[2 * id + 1]);
    }

    private static long hash(long low, long high) {
        return mix(low * GOLDEN_RATIO + Long.rotateLeft(high, 23));
    }

    @Override
    void growEntries(int capacity) {
        keys = Arrays.copyOf(keys, 2 * capacity);
        offsets = Arrays.copyOf(offsets, capacity + 1);
    }

    /**
     * Interns values through the source's dictionary, so that each of its entries is hashed only once.
     * {@code translation} holds an entry's id plus one, or 0 if it has not been seen.
     */
    private void translate(BytesVector source, int[] entries, int from, int count, int[] ids, int at) {
        if (lookUp(translation, entries, from, count, ids, at) >= 0) {
            return;
        }
        int missing = dropRepeats(listUnseen(entries, from, count, ids, at));
        probe(source, unseen, 0, missing, unseenIds, 0);
        remember(missing);
        lookUp(translation, entries, from, count, ids, at);
    }

    /** Returns a negative number if any entry is unseen. */
    private static int lookUp(int[] translation, int[] entries, int from, int count, int[] ids, int at) {
        int all = 0;
        for (int i = 0; i < count; i++) {
            int id = translation[entries[from + i]] - 1;
            ids[at + i] = id;
            all |= id;
        }
        return all;
    }

    private int listUnseen(int[] entries, int from, int count, int[] ids, int at) {
        int[] list = unseen;
        int missing = 0;
        for (int i = 0; i < count; i++) {
            list[missing] = entries[from + i];
            missing += ids[at + i] >>> 31;
        }
        return missing;
    }

    /** Keeps each unseen entry once. In sorted rows, nearly all of them repeat. */
    private int dropRepeats(int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int entry = unseen[i];
            unseen[kept] = entry;
            kept += 1 + translation[entry];
            translation[entry] = -1;
        }
        return kept;
    }

    private void remember(int missing) {
        for (int i = 0; i < missing; i++) {
            translation[unseen[i]] = unseenIds[i] + 1;
        }
    }

    private void probe(BytesVector source, int[] entries, int from, int count, int[] ids, int at) {
        makeRoom(count);
        boolean anyLong = makeKeys(source.offsets(), source.data(), entries, from, count) > INLINE_BYTES;
        readSlots(count, ids, at);
        matchKeys(count, ids, at);
        if (anyLong) {
            confirm(source.offsets(), source.data(), entries, from, count, ids, at);
        }
        addMisses(source, entries, from, listMisses(count, ids, at), ids, at);
    }

    private void readSlots(int count, int[] ids, int at) {
        int[] table = slots;
        long[] wanted = probeKeys;
        int hashShift = shift;
        for (int i = 0; i < count; i++) {
            ids[at + i] = table[(int) (hash(wanted[2 * i], wanted[2 * i + 1]) >>> hashShift)] - 1;
        }
    }

    /** Sets the id to -1 wherever the slot's entry has another key. */
    private void matchKeys(int count, int[] ids, int at) {
        long[] known = keys;
        long[] wanted = probeKeys;
        for (int i = 0; i < count; i++) {
            int id = ids[at + i];
            int key = 2 * (id & ~(id >> 31));
            ids[at + i] = id | -isMiss(id, (known[key] ^ wanted[2 * i]) | (known[key + 1] ^ wanted[2 * i + 1]));
        }
    }

    /** Sets the id to -1 wherever a long value matches its entry's hash and length but not its bytes. */
    private void confirm(int[] sourceOffsets, byte[] bytes, int[] entries, int from, int count, int[] ids, int at) {
        for (int i = 0; i < count; i++) {
            int id = ids[at + i];
            int length = (int) -probeKeys[2 * i + 1];
            if (id >= 0 && probeKeys[2 * i + 1] < 0) {
                ids[at + i] =
                        id | -isMiss(id, difference(offsets[id], bytes, sourceOffsets[entries[from + i]], length));
            }
        }
    }

    /** Zero if an entry's bytes equal a value of the same length, which is at least a word. */
    private long difference(int entryStart, byte[] bytes, int start, int length) {
        byte[] known = data;
        int last = length - Long.BYTES;
        long difference = Words.get(known, entryStart + last) ^ Words.get(bytes, start + last);
        for (int done = 0; done < last; done += Long.BYTES) {
            difference |= Words.get(known, entryStart + done) ^ Words.get(bytes, start + done);
        }
        return difference;
    }

    private int listMisses(int count, int[] ids, int at) {
        int[] missed = misses;
        int missCount = 0;
        for (int i = 0; i < count; i++) {
            missed[missCount] = i;
            missCount += ids[at + i] >>> 31;
        }
        return missCount;
    }

    private void addMisses(BytesVector source, int[] entries, int from, int missCount, int[] ids, int at) {
        for (int i = 0; i < missCount; i++) {
            int miss = misses[i];
            ids[at + miss] = findOrAdd(source, entries[from + miss], probeKeys[2 * miss], probeKeys[2 * miss + 1]);
        }
    }

    /** Returns the lengths, OR-ed together. */
    private int makeKeys(int[] sourceOffsets, byte[] bytes, int[] entries, int from, int count) {
        int lengths = 0;
        for (int i = 0; i < count; i++) {
            int entry = entries[from + i];
            int start = sourceOffsets[entry];
            int length = sourceOffsets[entry + 1] - start;
            lengths |= length;
            if (length <= INLINE_BYTES) {
                int excess = length - Long.BYTES;
                int tail = excess & ~(excess >> 31);
                probeKeys[2 * i] = Words.head(bytes, start, length - tail);
                probeKeys[2 * i + 1] = Words.head(bytes, start + Long.BYTES, tail) | (long) length << 56;
            } else {
                probeKeys[2 * i] = hashLong(bytes, start, start + length);
                probeKeys[2 * i + 1] = -length;
            }
        }
        return lengths;
    }

    private static long hashLong(byte[] bytes, int start, int end) {
        long even = Words.get(bytes, end - 16);
        long odd = Words.get(bytes, end - 8);
        for (int position = start; position < end - 16; position += 16) {
            even = Long.rotateLeft(even * GOLDEN_RATIO, 29) ^ Words.get(bytes, position);
            odd = Long.rotateLeft(odd * GOLDEN_RATIO, 29) ^ Words.get(bytes, position + 8);
        }
        return mix(even) + Long.rotateLeft(mix(odd), 32);
    }

    private int findOrAdd(BytesVector source, int entry, long low, long high) {
        int start = source.offsets()[entry];
        int end = source.offsets()[entry + 1];
        for (int slot = (int) (hash(low, high) >>> shift); ; slot = (slot + 1) & (length - 1)) {
            int id = slots[slot] - 1;
            if (id < 0) {
                add(source.data(), start, end - start, low, high);
                slots[slot] = size;
                return size - 1;
            }
            if (keys[2 * id] == low
                    && keys[2 * id + 1] == high
                    && (high >= 0 || difference(offsets[id], source.data(), start, end - start) == 0)) {
                return id;
            }
        }
    }

    private void add(byte[] bytes, int start, int length, long low, long high) {
        int end = Math.addExact(offsets[size], length);
        if (end > data.length) {
            data = Arrays.copyOf(data, Math.max(end, 2 * data.length));
        }
        System.arraycopy(bytes, start, data, offsets[size], length);
        keys[2 * size] = low;
        keys[2 * size + 1] = high;
        offsets[++size] = end;
    }
}
