package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Collects one column's values, batch by batch, and then spreads them among its nulls. */
abstract class ValueReader {
    static final String BAD_ID = "an id is not in the dictionary";

    final Leaf leaf;
    /** The values in the batch so far. */
    int size;

    private @Nullable Vector dictionary;
    private @Nullable HybridDecoder ids;

    ValueReader(Leaf leaf) {
        this.leaf = leaf;
    }

    static ValueReader of(Leaf leaf) {
        return leaf.isBytes() ? new BytesReader(leaf) : new LongReader(leaf);
    }

    final void readDictionary(PageBytes page, int count) {
        DamagedDataException.check(dictionary == null, "a column has two dictionaries");
        long leastBits = leaf.stored().type() instanceof BooleanType
                ? 1
                : 8L * Math.max(1, leaf.stored().width());
        DamagedDataException.check(
                count >= 0 && count <= 8L * page.remaining() / leastBits, "a dictionary outruns its page");
        dictionary = leaf.plain(page, count);
    }

    final void startPage(Page page, PageBytes bytes) {
        ids = null;
        if (page.holdsIds()) {
            DamagedDataException.check(dictionary != null, "a page needs a dictionary that is missing");
            ids = new HybridDecoder(bytes, bytes.remaining() == 0 ? 0 : bytes.readByte());
        } else {
            // A page of nulls may leave out even the header of its encoding.
            startValues(bytes.remaining() == 0 ? Encoding.PLAIN : page.encoding(), bytes, page.values());
        }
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

    /** How many more values the current page's encoding allows in a batch of this many bytes. */
    int valuesWithin(int bytes) {
        return Integer.MAX_VALUE;
    }

    /** Starts a batch of about this many rows, whose pages have about this many bytes. */
    abstract void startBatch(int capacity, int pageBytes);

    /** Ends the batch. {@code validity} has a set bit for each value that was read. */
    abstract Vector finish(int slots, long @Nullable [] validity);

    abstract void startValues(Encoding encoding, PageBytes page, int mostValues);

    abstract void readValues(int count);

    abstract void readIds(HybridDecoder decoder, Vector entries, int count);
}
