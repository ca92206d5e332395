package dev.silt.columnar.parquet.read;

import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes one column's non-null values for a batch, and then moves them to their row positions among the nulls. */
abstract class ValueReader {
    static final String BAD_ID = "an id is not in the dictionary";

    final Leaf leaf;
    /** The values in the batch so far. */
    int size;

    private @Nullable Vector dictionary;
    private @Nullable HybridDecoder ids;
    private @Nullable SpilledDictionary spilled;

    ValueReader(Leaf leaf) {
        this.leaf = leaf;
    }

    static ValueReader of(Leaf leaf) {
        return leaf.isBytes() ? new BytesReader(leaf) : new LongReader(leaf);
    }

    final void readDictionary(Page header, ChunkPages pages) {
        PageBytes page = pages.decompress(header);
        int count = header.values();
        DamagedDataException.check(dictionary == null && spilled == null, "a column has two dictionaries");
        long leastBits = leaf.stored().type() instanceof BooleanType
                ? 1
                : 8L * Math.max(1, leaf.stored().width());
        DamagedDataException.check(
                count >= 0 && count <= 8L * page.remaining() / leastBits, "a dictionary outruns its page");
        Kind kind = Kind.of(leaf.stored().type());
        if (header.isStreamed() && leaf.stored().width() == 0 && (kind == Kind.STRING || kind == Kind.BINARY)) {
            spilled = new SpilledDictionary(page, count, pages.spillFile());
            return;
        }
        if (header.isStreamed()) {
            HeapLimit.require("its dictionary takes", header.size());
        }
        dictionary = leaf.plain(page, count);
    }

    /** Whether ids are decoded into their values, because the dictionary is not in memory. */
    final boolean hasSpilledDictionary() {
        return spilled != null;
    }

    final void startPage(Page page, PageBytes bytes) {
        ids = null;
        if (page.holdsIds()) {
            DamagedDataException.check(
                    dictionary != null || spilled != null, "a page needs a dictionary that is missing");
            HybridDecoder decoder = new HybridDecoder(bytes, bytes.remaining() == 0 ? 0 : bytes.readByte());
            if (spilled != null && this instanceof BytesReader reader) {
                reader.startValues(spilled.decoder(decoder));
            } else {
                ids = decoder;
            }
        } else {
            // A page of nulls may leave out even the header of its encoding.
            startValues(bytes.remaining() == 0 ? Encoding.PLAIN : page.encoding(), bytes, page.values());
        }
    }

    /**
     * Skips the next {@code count} values and returns the dictionary, if that has one entry and they are a single RLE
     * run of its id. Otherwise returns null.
     */
    final @Nullable Vector skipRepeated(int count) {
        return ids != null && dictionary != null && dictionary.size() == 1 && ids.skipIfAll(0, count)
                ? dictionary
                : null;
    }

    final void read(int count) {
        if (count == 0) {
            return;
        }
        if (ids != null && dictionary != null) {
            readIds(ids, dictionary, count);
        } else {
            readValues(count);
        }
        size += count;
    }

    /** How many of the next {@code most} values the current page allows in a batch of this many bytes. */
    int valuesWithin(int most, int bytes) {
        return most;
    }

    /** Returns the length of the next value, or 0 if the decoder cannot tell without decoding it. */
    long nextLength() {
        return 0;
    }

    /** Starts a batch of about {@code capacity} values and {@code pageBytes} of data, limited to {@code mostBytes}. */
    abstract void startBatch(int capacity, int pageBytes, long mostBytes);

    /** Ends the batch. {@code validity} has a set bit for each value that was read. */
    abstract Vector finish(int slots, long @Nullable [] validity);

    abstract void startValues(Encoding encoding, PageBytes page, int mostValues);

    abstract void readValues(int count);

    abstract void readIds(HybridDecoder decoder, Vector entries, int count);
}
