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
 * The dictionary of one column chunk, and the judgement of whether it pays.
 *
 * <p>A chunk starts with a dictionary and keeps it while it is expected to make the whole chunk smaller. Once it is not,
 * the current page is collected again without it.
 */
final class ChunkDictionary {
    private static final int MAX_BYTES = 4 << 20;

    /** A dictionary costs time, so it must save something. */
    private static final double REQUIRED_RATIO = 0.97;

    /** What compression is taken to leave of a string's bytes, and what its length costs. */
    private static final double COMPRESSED_SHARE = 0.5;

    private static final double LENGTH_COST = 0.3;

    /** The judgement is repeated once the entries have grown by this share. */
    private static final double GROWTH_PER_JUDGEMENT = 1.06;

    /** The table is made ready for the expected entries, but for no more than this many times those that it has. */
    private static final int MOST_GROWTH = 8;

    /** About what an entry takes in the table: its key and its slots. */
    private static final int TABLE_BYTES_PER_ENTRY = 32;

    private final LeafColumn column;
    private final Dictionary table;
    private final long affordableEntries;
    private final boolean holdsBytes;
    private boolean inUse;
    private long valuesBefore;
    private int judgedEntries;
    private int usedEntries;
    private long usedBytes;
    private final ValueRange range;
    private int entriesInRange;

    /** The bytes that a number takes when it is delta-encoded: NaN until it is sampled, and infinite if it cannot be. */
    private double deltaCost;

    /** @param tableBytes the heap up to which the table may grow ahead of need */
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

    /** Whether new pages hold ids. */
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
     * Gives the dictionary up if it is no longer expected to pay, and tells whether it is still in use.
     *
     * @param progress the share of the chunk's rows that has been added, {@code pageValues} values of it to this page
     */
    boolean judge(int pageValues, double progress) {
        int entries = table.size();
        if (table.valueBytes() > MAX_BYTES) {
            inUse = false;
        } else if (entries > 1 && entries > judgedEntries * GROWTH_PER_JUDGEMENT) {
            judgedEntries = entries;
            double seen = (double) valuesBefore + pageValues;
            double total = seen / progress;
            double expected = expectedDistinct(entries, seen, total);
            // A dictionary that will outgrow its limit has only the values until then to pay for itself.
            boolean willFit = expected * table.valueBytes() / entries <= MAX_BYTES;
            inUse = willFit ? pays(expected, total) : pays(entries, seen);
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

    /** Forgets all pages if a dictionary that was just given up made them larger, and tells whether it did. */
    boolean forgetIfLost() {
        if (usedEntries == 0 || pays(usedEntries, (double) valuesBefore)) {
            return false;
        }
        usedEntries = 0;
        usedBytes = 0;
        valuesBefore = 0;
        return true;
    }

    /** Leaves out the entries of pages that were dropped. No page may follow. */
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
    private boolean pays(double entries, double values) {
        double entryCost = holdsBytes ? directCost() : Math.min(deltaCost + 1, width());
        double idCost = Math.ceil(Math.log(entries) / Math.log(2)) / Byte.SIZE;
        return entries * entryCost + values * idCost < REQUIRED_RATIO * values * directCost();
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
