package dev.silt.columnar.sort;

import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored column of strings, binary values or wide decimals. While values repeat they are kept as ids into one dictionary:
 * they then sort by rank and move as numbers, and the writer hashes each distinct value once. Otherwise they stay as they came.
 */
final class StoredBytes extends StoredColumn {
    /** Values are taken in steps of at most so many rows and bytes, after each of which the dictionary is judged. */
    private static final int STEP_ROWS = 1 << 13;

    private static final int STEP_BYTES = 1 << 20;

    /** A column that seems to be drawn from more values than this is taken to be unique. */
    private static final int MOST_DISTINCT = 1 << 20;

    private static final int MAX_DICTIONARY_BYTES = 16 << 20;

    private final KeptSlices slices = new KeptSlices();
    private @Nullable BytesDictionary dictionary;
    private PackedLongs ids = new PackedLongs();
    private @Nullable BytesVector entries;
    private int interned;

    StoredBytes(DataType type) {
        super(type);
    }

    @Override
    void addValues(Slice slice) {
        if (size == 0) {
            dictionary = new BytesDictionary();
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
                Math.min(STEP_ROWS, slice.size()), 1 + (long) STEP_BYTES * slice.size() / Math.max(1, slice.bytes()));
        int[] stepIds = new int[stepRows];
        long[] widened = new long[stepRows];
        int from = slice.from();
        while (from < slice.to() && dictionary != null) {
            int count = Math.min(stepRows, slice.to() - from);
            table.intern(new Slice(slice.vector(), from, from + count), stepIds, 0);
            widen(stepIds, count, widened);
            ids.add(widened, 0, count);
            from += count;
            interned += count;
            entries = table.entries(type, table.size());
            if (table.valueBytes() > MAX_DICTIONARY_BYTES || looksUnique(table)) {
                giveUpDictionary(entries);
            }
        }
        return from;
    }

    /** Among n draws from d values, about n * n / 2d repeat. */
    private boolean looksUnique(BytesDictionary table) {
        double repeats = (double) interned - table.size();
        boolean hasSeenEnough = interned >= STEP_ROWS || table.valueBytes() >= STEP_BYTES;
        return table.size() > MOST_DISTINCT / 2
                || (hasSeenEnough
                        && repeats < Math.min(interned / 8.0, (double) interned * interned / (2.0 * MOST_DISTINCT)));
    }

    private void giveUpDictionary(BytesVector distinct) {
        int[] rows = new int[interned];
        Gather.sequence(0, interned, rows);
        slices.add(Slice.of(distinct.select(interned, ids(rows), null)));
        dictionary = null;
        entries = null;
        ids = new PackedLongs();
    }

    @Override
    void listPacked(List<PackedLongs> into) {
        if (entries != null) {
            into.add(ids);
        }
    }

    @Override
    Vector gatherValues(Selection selection, long @Nullable [] picked) {
        return entries == null
                ? slices.gather(selection.rows(), picked)
                : entries.select(selection.size(), ids(selection.packed()), picked);
    }

    private int[] ids(int[] rows) {
        int[] gathered = new int[rows.length];
        long[] block = new long[Math.min(gathered.length, STEP_ROWS)];
        for (int done = 0; done < gathered.length; done += block.length) {
            int count = Math.min(block.length, gathered.length - done);
            ids.get(rows, done, count, block, 0);
            Gather.narrow(block, 0, count, gathered, done);
        }
        return gathered;
    }

    @Override
    long valueBytes() {
        return dictionary == null ? slices.bytes() : dictionary.heapBytes() + ids.heapBytes();
    }

    @Override
    KeyColumn asKey(Workers workers) {
        return entries == null
                ? new KeyColumn.Strings(Concat.flat(type, slices.slices(), size, validity()))
                : KeyColumn.ranked(ids::get, entries, validity(), workers);
    }

    @Override
    long keyBytes() {
        return slices.bytes();
    }

    private static void widen(int[] values, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = values[i];
        }
    }
}
