package dev.silt.columnar.compute;

import dev.silt.columnar.vector.BytesVector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary of byte strings.
 *
 * <p>Each entry has a key of two longs. A value of up to 15 bytes is its own key, so that finding it touches no bytes of
 * the dictionary; a longer one is keyed by its hash and length, and then compared.
 */
public final class BytesDictionary extends Dictionary {
    private static final int INLINE_BYTES = 15;

    /** Translating a source's dictionary pays only if the rows are not far fewer than its entries. */
    private static final int ENTRIES_PER_ROW = 64;

    private long[] keys = new long[0];
    private int[] offsets = new int[1];
    private byte[] data = new byte[0];
    private final long[] probeKeys = new long[2 * STRIDE];
    private final int[] unseen = new int[STRIDE];
    private final int[] unseenIds = new int[STRIDE];
    private @Nullable BytesVector translated;
    private int[] translation = new int[0];

    /**
     * Puts the ids of {@code count} values into {@code ids} from {@code at}, adding those that are new.
     *
     * @param entries the values, as indexes into {@code source.offsets()}
     */
    public void intern(BytesVector source, int[] entries, int count, int[] ids, int at) {
        BytesVector dictionary = source.dictionary();
        if (dictionary != null && dictionary != translated && dictionary.size() <= (long) count * ENTRIES_PER_ROW) {
            translated = dictionary;
            translation = new int[dictionary.size()];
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
    public static void entriesOf(BytesVector source, int from, int count, int[] entries) {
        int[] ids = source.ids();
        if (ids != null) {
            System.arraycopy(ids, from, entries, 0, count);
        } else {
            for (int i = 0; i < count; i++) {
                entries[i] = from + i;
            }
        }
    }

    @Override
    public void clear() {
        super.clear();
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

    /** Hashes each entry of the source's dictionary once. The translation holds an id plus one, or 0 if unseen. */
    private void translate(BytesVector source, int[] entries, int from, int count, int[] ids, int at) {
        int[] known = translation;
        int missing = 0;
        for (int i = 0; i < count; i++) {
            int entry = entries[from + i];
            int id = known[entry];
            if (id == 0) {
                known[entry] = -1;
                unseen[missing++] = entry;
            }
            ids[at + i] = id - 1;
        }
        if (missing > 0) {
            probe(source, unseen, 0, missing, unseenIds, 0);
            for (int i = 0; i < missing; i++) {
                known[unseen[i]] = unseenIds[i] + 1;
            }
            for (int i = 0; i < count; i++) {
                ids[at + i] = known[entries[from + i]] - 1;
            }
        }
    }

    private void probe(BytesVector source, int[] entries, int from, int count, int[] ids, int at) {
        makeRoom(count);
        makeKeys(source.offsets(), source.data(), entries, from, count);
        int[] table = slots;
        long[] wanted = probeKeys;
        int hashShift = shift;
        for (int i = 0; i < count; i++) {
            ids[at + i] = table[(int) (hash(wanted[2 * i], wanted[2 * i + 1]) >>> hashShift)] - 1;
        }
        long[] known = keys;
        int[] missed = misses;
        int missCount = 0;
        for (int i = 0; i < count; i++) {
            int id = ids[at + i];
            int key = 2 * (id & ~(id >> 31));
            long high = wanted[2 * i + 1];
            missed[missCount] = i;
            // The key of a long value is negative, and a match of it proves nothing yet.
            missCount += isMiss(id, (known[key] ^ wanted[2 * i]) | (known[key + 1] ^ high) | (high >> 63));
        }
        for (int i = 0; i < missCount; i++) {
            int miss = missed[i];
            ids[at + miss] = findOrAdd(source, entries[from + miss], wanted[2 * miss], wanted[2 * miss + 1]);
        }
    }

    private void makeKeys(int[] sourceOffsets, byte[] bytes, int[] entries, int from, int count) {
        for (int i = 0; i < count; i++) {
            int entry = entries[from + i];
            int start = sourceOffsets[entry];
            int length = sourceOffsets[entry + 1] - start;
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
                    && (high >= 0 || Arrays.equals(data, offsets[id], offsets[id + 1], source.data(), start, end))) {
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
