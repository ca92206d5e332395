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

    /** How many times the page has its one value, or 0 if it is not such a page. */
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

    /** Puts the ids of some values after the {@link #count} that the page has. */
    abstract void intern(Piece piece, int[] ids);

    /** Puts the values themselves there. */
    abstract void collect(Piece piece);

    /** The bytes that the values which were collected take, before encoding. */
    abstract long directBytes();

    abstract ValueRange directRange();

    abstract Encoding writeDirect(ByteSink out);

    void startPage() {
        count = 0;
        repeats = 0;
    }

    /** Fills an empty page with one value so many times. Returns false if the chunk has no dictionary for it. */
    final boolean addRepeated(Piece value, int times, double progress) {
        repeats = times;
        return dictionary.isInUse() && add(value, progress);
    }

    /**
     * Adds values to the page. Returns false if the dictionary was given up, and the page must be started again.
     *
     * @param progress the share of the chunk's rows that has been added with this piece
     */
    final boolean add(Piece piece, double progress) {
        if (!dictionary.isInUse()) {
            collect(piece);
            count += piece.count();
            return true;
        }
        intern(piece, scratch.ids.get(count + piece.count()));
        count += piece.count();
        return dictionary.judge(count, progress);
    }

    /** The bytes that the page's values take before compression. */
    final long bytes() {
        return dictionary.isInUse() ? (long) count * idWidth() / Byte.SIZE : directBytes();
    }

    /**
     * Bounds of the page's values. Where a sample of them already spans nearly the whole dictionary, exact bounds would
     * let no filter skip the page, so it takes the dictionary's, which cost nothing.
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
                    ? listMarked(marks(ids, count, entries.size()), distinct)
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

    private static byte[] marks(int[] ids, int count, int entries) {
        byte[] used = new byte[entries];
        for (int i = 0; i < count; i++) {
            used[ids[i]] = 1;
        }
        return used;
    }

    private static int listMarked(byte[] used, int[] into) {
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

    /** Narrow ids are widened to divide a byte, so that the codec's entropy coding can see which are common. */
    private int idWidth() {
        int width = HybridEncoder.width(Math.max(1, dictionary.table().size() - 1));
        return width < Byte.SIZE ? Integer.highestOneBit(2 * width - 1) : width;
    }
}
