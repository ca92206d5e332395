package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The dictionary of one column chunk, and the decision on when to fall back from dictionary encoding.
 *
 * <p>A chunk starts with a dictionary, and keeps it while it is expected to make the whole chunk smaller. After the
 * fallback, the current page is collected again without it.
 */
final class ChunkDictionary {
    private static final int MAX_BYTES = 4 << 20;

    /** A dictionary costs time, so it is kept only if it shrinks the chunk to less than this fraction. */
    private static final double REQUIRED_RATIO = 0.97;

    /** The assumed ratio of a string's compressed size to its raw size. */
    private static final double COMPRESSED_SHARE = 0.5;

    /** The assumed compressed bytes of a string's length. */
    private static final double LENGTH_COST = 0.3;

    /** The decision is made again whenever the number of entries has grown by this factor. */
    private static final double GROWTH_PER_CHECK = 1.06;

    /** The hash table is presized for the expected entries, but for at most this many times the current number. */
    private static final int MOST_GROWTH = 8;

    /** About what an entry takes in the table: its key and its slots. */
    private static final int TABLE_BYTES_PER_ENTRY = 32;

    private final LeafColumn column;
    private final Dictionary table;
    private final long affordableEntries;
    private final boolean holdsBytes;
    private boolean inUse;
    private long valuesBefore;
    private int entriesAtLastCheck;
    private int usedEntries;
    private long usedBytes;
    private final ValueRange range;
    private int entriesInRange;

    /** The bytes that a number takes when it is delta-encoded: NaN until it is sampled, and infinite if it cannot be. */
    private double deltaCost;

    /** {@code tableBytes} limits the heap to which the hash table may be presized. */
    ChunkDictionary(LeafColumn column, ParquetOptions options, Dictionary table, long tableBytes) {
        this.column = column;
        this.table = table;
        affordableEntries = tableBytes / TABLE_BYTES_PER_ENTRY;
        Type type = column.physicalType();
        holdsBytes = Kind.of(column.type()).isBytes();
        inUse = type != Type.BOOLEAN;
        range = ValueRange.empty(column);
        boolean deltas = !options.plainEncodings() && (type == Type.INT32 || type == Type.INT64);
        deltaCost = deltas ? Double.NaN : Double.POSITIVE_INFINITY;
    }

    Dictionary table() {
        return table;
    }

    /** Returns whether new pages are dictionary-encoded. */
    boolean isInUse() {
        return inUse;
    }

    /** The entries that finished pages refer to. */
    int usedEntries() {
        return usedEntries;
    }

    /** The most that those entries take in a dictionary page. */
    long plainBytes() {
        return usedBytes;
    }

    double deltaCost() {
        return deltaCost;
    }

    void setDeltaCost(double bytesPerValue) {
        deltaCost = bytesPerValue;
    }

    /** The bytes of a number in the PLAIN encoding. */
    int width() {
        return column.physicalType() == Type.INT64 || column.physicalType() == Type.DOUBLE ? Long.BYTES : Integer.BYTES;
    }

    Vector entries() {
        return table.entries(column.type(), table.size());
    }

    /** The range of all entries. */
    ValueRange range(Scratch scratch) {
        int added = table.size() - entriesInRange;
        range.add(entries(), scratch.sequence(entriesInRange, added), added);
        entriesInRange += added;
        return range;
    }

    /**
     * Falls back if the dictionary is too large or no longer expected to save space. Returns whether it is still in
     * use.
     *
     * @param pageValues the number of values in the current page
     * @param progress the fraction of the chunk's rows that has been added, the current page included
     */
    boolean checkFallback(int pageValues, double progress) {
        int entries = table.size();
        if (table.valueBytes() > MAX_BYTES) {
            inUse = false;
        } else if (entries > 1 && entries > entriesAtLastCheck * GROWTH_PER_CHECK) {
            entriesAtLastCheck = entries;
            double seen = (double) valuesBefore + pageValues;
            double total = seen / progress;
            double expected = expectedDistinct(entries, seen, total);
            // If the dictionary will outgrow its limit, judge it by the values so far rather than the whole chunk.
            boolean willFit = expected * table.valueBytes() / entries <= MAX_BYTES;
            inUse = willFit ? savesSpace(expected, total) : savesSpace(entries, seen);
            if (inUse) {
                double mostEntries = (double) entries * Math.min(MOST_GROWTH, (double) MAX_BYTES / table.valueBytes());
                table.expect((int) Math.min(Math.min(expected, mostEntries), (double) affordableEntries));
            }
        }
        return inUse;
    }

    void endPage(int values) {
        valuesBefore += values;
        if (inUse) {
            usedEntries = table.size();
            usedBytes =
                    holdsBytes ? table.valueBytes() + (long) Integer.BYTES * usedEntries : (long) width() * usedEntries;
        }
    }

    /**
     * After a fallback, discards the dictionary if it also made the finished pages larger. If this returns true, the
     * caller must encode those pages again.
     */
    boolean discardIfLarger() {
        if (usedEntries == 0 || savesSpace(usedEntries, (double) valuesBefore)) {
            return false;
        }
        usedEntries = 0;
        usedBytes = 0;
        valuesBefore = 0;
        return true;
    }

    /** Stops dictionary encoding, and keeps only the first {@code entries} entries for the dictionary page. */
    void endAt(int entries) {
        usedEntries = entries;
        inUse = false;
    }

    /** The dictionary page, or null if no page refers to one. */
    @Nullable
    Page page(PageCompression compression, Scratch scratch) {
        if (usedEntries == 0) {
            return null;
        }
        scratch.page.resize(0);
        if (entries() instanceof BytesVector entries) {
            long[] lengths = scratch.longs(usedEntries);
            BytesPageValues.lengths(entries.offsets(), 0, usedEntries, lengths, 0);
            PlainEncoder.encode(column.physicalType(), entries.data(), lengths, usedEntries, scratch.page);
        } else {
            PlainEncoder.encode(column.physicalType(), ((LongVector) entries()).values(), usedEntries, scratch.page);
        }
        PageHeader header = new PageHeader()
                .setType(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(new DictionaryPageHeader(usedEntries, Encoding.PLAIN_DICTIONARY));
        return PageCompression.compress(compression.forLonePage(scratch), header, scratch);
    }

    /** The expected compressed bytes of a value without a dictionary. */
    private double directCost() {
        return holdsBytes
                ? COMPRESSED_SHARE * table.valueBytes() / table.size() + LENGTH_COST
                : Math.min(deltaCost, width());
    }

    /** Whether a dictionary and the ids of some values are expected to be smaller than those values. */
    private boolean savesSpace(double entries, double values) {
        double entryCost = holdsBytes ? directCost() : Math.min(deltaCost + 1, width());
        double idCost = Math.ceil(Math.log(entries) / Math.log(2)) / Byte.SIZE;
        return entries * entryCost + values * idCost < REQUIRED_RATIO * values * directCost();
    }

    /**
     * Estimates the distinct values among {@code total}, given {@code distinct} among the first {@code seen}. It
     * assumes that values are drawn uniformly from a fixed set, and finds that set's size by bisection.
     */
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
