package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.encoding.HybridEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.format.Encoding;

/** Collects and encodes the values of one column, a page at a time: as dictionary ids, or directly. */
abstract sealed class PageValues permits LongPageValues, BytesPageValues {
    private static final int SAMPLED_VALUES = 128;
    private static final int PROBED_ENTRIES = 32;
    private static final int MOST_ENTRIES_OUTSIDE = 2;

    final LeafColumn column;
    final ParquetOptions options;
    final ChunkDictionary dictionary;
    final Scratch scratch;
    int count;

    /** The number of rows of a constant page, whose one value is held once. It is 0 for any other page. */
    private int repeats;

    PageValues(LeafColumn column, ParquetOptions options, ChunkDictionary dictionary, Scratch scratch) {
        this.column = column;
        this.options = options;
        this.dictionary = dictionary;
        this.scratch = scratch;
    }

    static PageValues of(LeafColumn column, ParquetOptions options, ChunkDictionary dictionary, Scratch scratch) {
        return Kind.of(column.type()).isBytes()
                ? new BytesPageValues(column, options, dictionary, scratch)
                : new LongPageValues(column, options, dictionary, scratch);
    }

    /** Adds the values to the dictionary, and stores their ids after the first {@link #count} in {@code ids}. */
    abstract void intern(Piece piece, int[] ids);

    /** Appends the values themselves to the page, for when there is no dictionary. */
    abstract void collect(Piece piece);

    /** The bytes that the values which were collected take, before encoding. */
    abstract long directBytes();

    abstract ValueRange directRange();

    abstract Encoding writeDirect(ByteSink out);

    void startPage() {
        count = 0;
        repeats = 0;
    }

    /** Fills an empty page with one repeated value. Returns false if the chunk has fallen back from its dictionary. */
    final boolean addRepeated(Piece value, int times, double progress) {
        repeats = times;
        return dictionary.isInUse() && add(value, progress);
    }

    /**
     * Adds values to the page. Returns false if that caused a fallback from the dictionary, in which case the caller
     * must start the page again.
     *
     * @param progress the fraction of the chunk's rows that has been added, this piece included
     */
    final boolean add(Piece piece, double progress) {
        if (!dictionary.isInUse()) {
            collect(piece);
            count += piece.count();
            return true;
        }
        intern(piece, scratch.ids.get(count + piece.count()));
        count += piece.count();
        return dictionary.checkFallback(count, progress);
    }

    /** The bytes that the page's values take before compression. */
    final long bytes() {
        return dictionary.isInUse() ? (long) count * idWidth() / Byte.SIZE : directBytes();
    }

    /**
     * Returns bounds for the page's values. If a sample of them already spans nearly the whole dictionary, exact bounds
     * would hardly help pruning, so the page uses the dictionary's bounds, which are cheaper.
     */
    final ValueRange range() {
        if (!dictionary.isInUse() || count == 0) {
            return count == 0 ? ValueRange.empty(column) : directRange();
        }
        Vector entries = dictionary.entries();
        int[] ids = scratch.ids.get(count);
        ValueRange range = ValueRange.empty(column);
        if (count > 4 * SAMPLED_VALUES && sampleSpans(entries, ids)) {
            range.include(dictionary.range(scratch));
        } else {
            int[] distinct = scratch.entries.get(count + 1);
            int found = entries.size() < count
                    ? listUsedIds(usedFlags(ids, count, entries.size()), distinct)
                    : withoutRepeats(ids, count, distinct);
            range.add(entries, distinct, found);
        }
        return range;
    }

    /** Ends the page, and writes its values. */
    final Encoding write(ByteSink out) {
        dictionary.endPage(Math.max(count, repeats));
        if (count == 0) {
            return Encoding.PLAIN;
        }
        if (!dictionary.isInUse()) {
            return writeDirect(out);
        }
        out.write(idWidth());
        if (repeats > 0) {
            HybridEncoder.run(scratch.ids.get(1)[0], repeats, idWidth(), out);
        } else {
            HybridEncoder.encode(scratch.ids.get(count), count, idWidth(), out);
        }
        return Encoding.PLAIN_DICTIONARY;
    }

    private boolean sampleSpans(Vector entries, int[] ids) {
        int[] picked = scratch.entries.get(SAMPLED_VALUES);
        for (int i = 0; i < SAMPLED_VALUES; i++) {
            picked[i] = ids[(int) ((long) i * (count - 1) / (SAMPLED_VALUES - 1))];
        }
        ValueRange sample = ValueRange.empty(column);
        sample.add(entries, picked, SAMPLED_VALUES);
        int outside = 0;
        for (int i = 0; i < PROBED_ENTRIES; i++) {
            outside += sample.contains(entries, (int) ((2L * i + 1) * entries.size() / (2 * PROBED_ENTRIES))) ? 0 : 1;
        }
        return outside <= MOST_ENTRIES_OUTSIDE;
    }

    private static byte[] usedFlags(int[] ids, int count, int entries) {
        byte[] used = new byte[entries];
        for (int i = 0; i < count; i++) {
            used[ids[i]] = 1;
        }
        return used;
    }

    private static int listUsedIds(byte[] used, int[] into) {
        int found = 0;
        for (int id = 0; id < used.length; id++) {
            into[found] = id;
            found += used[id];
        }
        return found;
    }

    private static int withoutRepeats(int[] ids, int count, int[] into) {
        int found = 0;
        int previous = -1;
        for (int i = 0; i < count; i++) {
            int id = ids[i];
            into[found] = id;
            found += (-(id ^ previous) | (id ^ previous)) >>> 31;
            previous = id;
        }
        return found;
    }

    /** Rounds a bit width under 8 up to a power of two. Ids then never straddle bytes, which helps entropy coding. */
    private int idWidth() {
        int width = HybridEncoder.width(Math.max(1, dictionary.table().size() - 1));
        return width < Byte.SIZE ? Integer.highestOneBit(2 * width - 1) : width;
    }
}
