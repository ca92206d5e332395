package dev.silt.columnar.sort;

import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link StoredColumn} of strings, binary values or wide decimals. While values repeat, they are kept as ids into one
 * dictionary. They can then be sorted by rank and moved as numbers, and the Parquet writer hashes each distinct value
 * only once. Once the dictionary is abandoned, values stay in the slices in which they arrived.
 */
final class StoredBytes extends StoredColumn {
    /** Values are added in steps of at most this many rows and bytes. The dictionary's size is checked after each. */
    private static final int STEP_ROWS = 1 << 13;

    private static final int STEP_BYTES = 1 << 20;

    /** What an entry takes in a dictionary beside its bytes. */
    private static final int ENTRY_OVERHEAD = 32;

    private static final long LEAST_CHECKED_BYTES = 512 << 10;
    private static final long MAX_DICTIONARY_BYTES = 32 << 20;

    /** The ratio of sizes above which values count as highly repeated, or as much longer than the average entry. */
    private static final int CLEAR_RATIO = 4;

    private final boolean triesDictionary;
    private final KeptSlices slices = new KeptSlices();
    private @Nullable BytesDictionary dictionary;
    private PackedLongs ids = new PackedLongs();
    private @Nullable BytesVector entries;
    private int interned;
    private long internedBytes;

    /** The rows that were added before the dictionary was abandoned, if they were highly repeated. */
    private @Nullable BytesVector repeated;

    StoredBytes(DataType type, boolean triesDictionary) {
        super(type);
        this.triesDictionary = triesDictionary;
    }

    @Override
    void addValues(Slice slice) {
        if (size == 0 && triesDictionary) {
            dictionary = new BytesDictionary();
        }
        if (dictionary != null
                && ((BytesVector) slice.vector()).dictionary() == null
                && slice.bytes() / slice.size() > HeapLimit.LARGE_ROW_BYTES) {
            // Large values skip the dictionary, which would hold a second copy of them.
            if (entries != null) {
                giveUpDictionary(entries);
            }
            dictionary = null;
        }
        int from = slice.from();
        if (dictionary != null) {
            from = intern(dictionary, slice);
        }
        if (from < slice.to()) {
            slices.add(new Slice(slice.vector(), from, slice.to()));
        }
    }

    /** Returns the row at which the dictionary was given up, or the slice's end. */
    private int intern(BytesDictionary table, Slice slice) {
        int stepRows = (int) Math.min(
                Math.min(STEP_ROWS, slice.size()),
                1 + (long) STEP_BYTES * slice.size() / Math.max(1, slice.fullBytes()));
        int[] stepIds = new int[stepRows];
        long[] widened = new long[stepRows];
        int from = slice.from();
        while (from < slice.to() && dictionary != null) {
            int count = Math.min(stepRows, slice.to() - from);
            long before = weight(table);
            Slice step = new Slice(slice.vector(), from, from + count);
            table.intern(step, stepIds, 0);
            widen(stepIds, count, widened);
            ids.add(widened, 0, count);
            from += count;
            interned += count;
            internedBytes += step.fullBytes();
            entries = table.entries(type, table.size());
            if (willOutgrow(table, before, step)) {
                giveUpDictionary(entries);
            }
        }
        return from;
    }

    /**
     * Predicts whether the dictionary will outgrow its limit. The fraction of a step's bytes that it already had is
     * taken as the fraction that it has of all distinct values.
     */
    private static boolean willOutgrow(BytesDictionary table, long before, Slice step) {
        long now = weight(table);
        if (now > MAX_DICTIONARY_BYTES) {
            return true;
        }
        if (now < LEAST_CHECKED_BYTES || now - before < step.fullBytes() / 4) {
            return false;
        }
        BytesVector values = (BytesVector) step.vector();
        long offered = 0;
        for (int row = step.from(); row < step.to(); row++) {
            offered += values.isNull(row) ? 0 : values.end(row) - values.start(row) + ENTRY_OVERHEAD;
        }
        double knownShare = 1 - (double) (now - before) / Math.max(1, offered);
        return knownShare * 2 * MAX_DICTIONARY_BYTES < (before + now) / 2.0;
    }

    private static long weight(BytesDictionary table) {
        return table.valueBytes() + (long) table.size() * ENTRY_OVERHEAD;
    }

    private void giveUpDictionary(BytesVector distinct) {
        int[] rows = new int[interned];
        Gather.sequence(0, interned, rows);
        BytesVector first = distinct.select(interned, Selection.of(rows).ids(ids), null);
        slices.add(Slice.of(first));
        repeated = internedBytes > CLEAR_RATIO * distinct.bytes(0, distinct.size()) ? first : null;
        dictionary = null;
        entries = null;
        ids = new PackedLongs();
    }

    @Override
    void rearrangeValues(int segment, int[] rows, long[] spare) {
        if (entries != null) {
            ids.rearrange(segment, rows, spare);
        }
    }

    @Override
    Vector gatherValues(Selection selection, long @Nullable [] picked) {
        if (entries == null) {
            return slices.gather(selection.rows(), picked);
        }
        BytesVector rows = entries.select(selection.size(), selection.ids(ids), picked);
        // A dictionary vector's size is estimated from its average entry, which is far too low if a long value is very
        // common. Return flat values in that case.
        double averageBytes = (double) entries.bytes(0, entries.size()) / entries.size();
        return internedBytes > CLEAR_RATIO * averageBytes * interned
                ? Concat.flat(type, List.of(Slice.of(rows)), rows.size(), picked)
                : rows;
    }

    @Override
    long valueBytes() {
        return dictionary == null ? slices.bytes() - savedBytes() : dictionary.heapBytes() + ids.heapBytes();
    }

    @Override
    KeyColumn valuesAsKey(Workers workers) {
        return entries == null
                ? new KeyColumn.Strings(joined())
                : KeyColumn.ranked(ids::get, entries, validity(), workers);
    }

    @Override
    long keyBytes() {
        return slices.fullBytes() - savedBytes() + (repeated == null ? 0 : (long) size * Integer.BYTES);
    }

    /** Returns by how much {@code slices} overstates the size of {@link #repeated}, whose values are held only once. */
    private long savedBytes() {
        if (repeated == null) {
            return 0;
        }
        long distinctBytes =
                Slice.of(Objects.requireNonNull(repeated.dictionary())).bytes();
        return repeated.bytes(0, interned) - distinctBytes - (long) interned * Integer.BYTES;
    }

    /** Concatenates the slices. Highly repeated values keep their ids, since expanding them could fill the heap. */
    private BytesVector joined() {
        if (repeated == null) {
            return Concat.flat(type, slices.slices(), size, validity());
        }
        BytesVector distinct = Objects.requireNonNull(repeated.dictionary());
        List<Slice> values = new ArrayList<>(slices.slices());
        values.set(0, Slice.of(distinct));
        int[] rowIds = new int[size];
        Gather.sequence(distinct.size() - interned, size, rowIds);
        System.arraycopy(Objects.requireNonNull(repeated.ids()), 0, rowIds, 0, interned);
        return Concat.flat(type, values, distinct.size() + size - interned, null)
                .select(size, rowIds, validity());
    }

    private static void widen(int[] values, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = values[i];
        }
    }
}
