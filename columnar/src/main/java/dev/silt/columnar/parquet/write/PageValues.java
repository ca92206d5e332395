package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.parquet.encoding.HybridEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.format.Encoding;

/**
 * Collects and encodes the values of one column chunk, a page at a time.
 *
 * <p>A chunk starts with a dictionary and keeps it while it is expected to make the whole chunk smaller. Once it is not,
 * the current page is collected again without it, and so are the earlier ones if it has not paid for itself in them.
 */
abstract sealed class PageValues permits LongPageValues, BytesPageValues {
    private static final int MAX_DICTIONARY_BYTES = 4 << 20;

    /** A dictionary costs time, so it must save something. */
    private static final double REQUIRED_RATIO = 0.97;

    final LeafColumn column;
    final ParquetOptions options;
    final Scratch scratch;
    int count;
    boolean useDictionary = true;
    private long valuesBefore;
    private int judgedEntries;
    private int usedEntries;

    PageValues(LeafColumn column, ParquetOptions options, Scratch scratch) {
        this.column = column;
        this.options = options;
        this.scratch = scratch;
    }

    static PageValues of(LeafColumn column, ParquetOptions options, Scratch scratch) {
        return Kind.of(column.type()).isBytes()
                ? new BytesPageValues(column, options, scratch)
                : new LongPageValues(column, options, scratch);
    }

    abstract Dictionary dictionary();

    /** Forgets the page's values and starts a new range. */
    abstract void clear();

    /** Adds values after the {@link #count} that the page has: as ids if {@link #useDictionary}. */
    abstract void collect(Piece piece);

    /** The bytes that the page's values would take without a dictionary, before compression. */
    abstract long directBytes();

    abstract ValueRange range();

    abstract Encoding writeDirect(ByteSink out);

    abstract void writePlain(Vector values, ByteSink out);

    /** The expected compressed bytes of a value without a dictionary. */
    abstract double directCost();

    /** The expected compressed bytes of a dictionary entry. */
    abstract double entryCost();

    final void startPage() {
        count = 0;
        clear();
    }

    /**
     * Adds values to the page. Returns false if the dictionary was given up, and the page must be started again.
     *
     * @param progress the share of the chunk's rows that has been added with this piece
     */
    final boolean add(Piece piece, double progress) {
        collect(piece);
        count += piece.count();
        if (useDictionary && dictionary().size() > judgedEntries) {
            judgedEntries = dictionary().size();
            useDictionary = dictionaryPays(progress);
            return useDictionary;
        }
        return true;
    }

    /** Takes back all pages if a dictionary that was just given up made them larger, and tells whether it did. */
    final boolean restartIfLost() {
        if (usedEntries == 0 || cost(usedEntries, (double) valuesBefore) < valuesBefore * directCost()) {
            return false;
        }
        usedEntries = 0;
        valuesBefore = 0;
        return true;
    }

    /** The bytes that the page's values take before compression. */
    final long bytes() {
        return useDictionary ? (long) count * idWidth() / Byte.SIZE : directBytes();
    }

    /** Ends the page, and writes its values. */
    final Encoding write(ByteSink out) {
        valuesBefore += count;
        if (count == 0) {
            return Encoding.PLAIN;
        }
        if (!useDictionary) {
            return writeDirect(out);
        }
        usedEntries = dictionary().size();
        out.write(idWidth());
        HybridEncoder.encode(scratch.ids.get(count), count, idWidth(), out);
        return Encoding.PLAIN_DICTIONARY;
    }

    /** Writes the entries that the pages refer to, and returns their number. */
    final int writeDictionary(ByteSink out) {
        writePlain(dictionary().entries(column.type(), usedEntries), out);
        return usedEntries;
    }

    /** Narrow ids are widened to divide a byte, so that the codec's entropy coding can see which are common. */
    private int idWidth() {
        int width = HybridEncoder.width(Math.max(1, dictionary().size() - 1));
        return width < Byte.SIZE ? Integer.highestOneBit(2 * width - 1) : width;
    }

    private boolean dictionaryPays(double progress) {
        int entries = dictionary().size();
        if (entries == 1) {
            return dictionary().valueBytes() <= MAX_DICTIONARY_BYTES;
        }
        double seen = (double) valuesBefore + count;
        double total = seen / progress;
        double expected = expectedDistinct(entries, seen, total);

        if (dictionary().valueBytes() > MAX_DICTIONARY_BYTES
                || cost(expected, total) >= REQUIRED_RATIO * total * directCost()) {
            return false;
        }
        dictionary().makeRoom((int) Math.min(expected, MAX_DICTIONARY_BYTES / Long.BYTES) - entries);
        return true;
    }

    /** The expected compressed bytes of a dictionary, and of the ids of some values. */
    private double cost(double entries, double values) {
        return entries * entryCost() + values * Math.ceil(Math.log(entries) / Math.log(2)) / Byte.SIZE;
    }

    /** The distinct values among {@code total}, if they are drawn evenly from a set that gave {@code distinct} in {@code seen}. */
    private static double expectedDistinct(double distinct, double seen, double total) {
        double low = distinct;
        double high = seen * seen;
        while (high > low * 1.02) {
            double middle = Math.sqrt(low * high);
            if (distinctDraws(middle, seen) < distinct) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Math.max(distinct, distinctDraws(low, total));
    }

    private static double distinctDraws(double population, double draws) {
        return -population * Math.expm1(-draws / population);
    }
}
