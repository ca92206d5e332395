package dev.silt.table.log;

import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;

/**
 * Numbers the maps of a checkpoint's {@code partitionValues} column, a batch at a time, so that work is done for each
 * partition and not for each file. Rows with the same id have equal maps. Equal maps nearly always have the same id.
 *
 * <p>Where the column is dictionary-encoded, it looks at the bytes of each dictionary entry only once.
 */
final class PartitionIds {
    private final BytesDictionary keys = new BytesDictionary();
    private final BytesDictionary values = new BytesDictionary();

    /** Pairs of ids: a key with its value, or, with the sign bit set, a map's first entries with its next one. */
    private final LongDictionary pairs = new LongDictionary();

    /** All ids so far are below this. */
    int limit() {
        return pairs.size() + 1;
    }

    /** The id of each row's map. A null map has the id of an empty one. */
    int[] of(ListVector maps) {
        int[] offsets = maps.offsets();
        int[] entries = entryIds((StructVector) maps.elements());
        int[] ids = new int[maps.size()];
        int longest = pickEntries(offsets, entries, 0, ids);
        for (int position = 1; position < longest; position++) {
            int[] next = new int[ids.length];
            pickEntries(offsets, entries, position, next);
            ids = pairIds(ids, next, Long.MIN_VALUE);
        }
        return ids;
    }

    private int[] entryIds(StructVector entries) {
        return pairIds(textIds(entries.field(0), keys), textIds(entries.field(1), values), 0);
    }

    /** Gives each row the id of its entry at a position, or 0 if it has none. Returns the most entries in a row. */
    private static int pickEntries(int[] offsets, int[] entries, int position, int[] into) {
        int longest = 0;
        for (int row = 0; row < into.length; row++) {
            int length = offsets[row + 1] - offsets[row];
            into[row] = position < length ? entries[offsets[row] + position] : 0;
            longest = Math.max(longest, length);
        }
        return longest;
    }

    /** Ids from 1, since 0 stands for no entry. */
    private int[] pairIds(int[] first, int[] second, long flag) {
        long[] joined = new long[first.length];
        for (int i = 0; i < joined.length; i++) {
            joined[i] = flag | (long) first[i] << Integer.SIZE | second[i];
        }
        int[] ids = new int[joined.length];
        pairs.intern(joined, 0, joined.length, ids, 0);
        increment(ids);
        return ids;
    }

    private static void increment(int[] ids) {
        for (int i = 0; i < ids.length; i++) {
            ids[i]++;
        }
    }

    private static int[] textIds(Vector texts, BytesDictionary dictionary) {
        int[] ids = new int[texts.size()];
        dictionary.intern(Slice.of(texts), ids, 0);
        if (texts.validity() != null) {
            for (int i = 0; i < ids.length; i++) {
                ids[i] = texts.isNull(i) ? Integer.MAX_VALUE : ids[i];
            }
        }
        return ids;
    }
}
