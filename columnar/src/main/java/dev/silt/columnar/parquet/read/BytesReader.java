package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.BytesDecoder;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.DecodedBytes;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of a column of byte strings. A batch that comes only from dictionary-encoded pages stays
 * dictionary-encoded.
 */
final class BytesReader extends ValueReader {
    private static final int[] NONE = {};

    private @Nullable BytesDecoder decoder;
    private @Nullable BytesVector dictionary;
    private @Nullable DecodedBytes flat;
    private int[] ids = NONE;
    private int capacity;
    private int expectedBytes;
    private long mostBytes;
    private double bytesPerRow;

    BytesReader(Leaf leaf) {
        super(leaf);
    }

    @Override
    void startBatch(int rows, int pageBytes, long most) {
        mostBytes = most;
        expectedBytes = pageBytes;
        capacity = rows;
        size = 0;
    }

    @Override
    void startValues(Encoding encoding, PageBytes page, int mostValues) {
        int pageBytes = page.remaining();
        decoder = leaf.bytes(encoding, page, mostValues);
        bytesPerRow = (double) (pageBytes + decoder.expansion()) / Math.max(1, mostValues);
    }

    /** Starts a page with the caller's decoder, which is how ids of a {@link SpilledDictionary} are read. */
    void startValues(BytesDecoder values) {
        decoder = values;
    }

    @Override
    int valuesWithin(int most, int bytes) {
        return decoder == null ? most : decoder.valuesWithin(most, bytes);
    }

    @Override
    long nextLength() {
        return decoder == null ? 0 : decoder.nextLength();
    }

    @Override
    void readValues(int count) {
        Objects.requireNonNull(decoder).read(flatten(size + count), count);
    }

    @Override
    void readIds(HybridDecoder idDecoder, Vector entries, int count) {
        dictionary = (BytesVector) entries;
        idDecoder.read(idsWithRoom(size + count), size, count);
        DamagedDataException.check(idDecoder.areBelow(entries.size(), ids, size, size + count), BAD_ID);
        if (flat != null) {
            appendEntries(flatten(size + count), size, size + count);
        }
    }

    @Override
    Vector finish(int slots, long @Nullable [] validity) {
        Vector vector;
        if (flat == null && dictionary != null) {
            spread(idsWithRoom(slots), 0, validity, slots);
            vector = dictionary.select(slots, ids, validity);
        } else {
            DecodedBytes values = flatten(slots);
            spread(values.offsets(), 1, validity, slots);
            vector = new BytesVector(leaf.decodedType(), slots, values.offsets(), values.data(), validity);
        }
        flat = null;
        ids = NONE;
        return vector;
    }

    /**
     * Moves the densely decoded entries to the positions of the non-null rows. They are dictionary ids if {@code base}
     * is 0, and end offsets if it is 1. A null row repeats the entry before it.
     */
    private void spread(int[] values, int base, long @Nullable [] validity, int slots) {
        if (validity == null) {
            return;
        }
        int source = size - 1;
        int row = slots - 1;
        for (; source >= 0 && source < row; row--) {
            values[base + row] = values[base + source];
            source -= (int) (validity[row >>> 6] >>> row) & 1;
        }
        if (source < 0) {
            Arrays.fill(values, base, base + row + 1, 0);
        }
    }

    private DecodedBytes flatten(int values) {
        if (flat == null) {
            int likeThisPage = (int) Math.min(bytesPerRow * capacity * 1.05, Batch.TARGET_BYTES);
            flat = new DecodedBytes(Math.max(capacity, values), Math.max(likeThisPage, expectedBytes), mostBytes);
            appendEntries(flat, 0, size);
        }
        flat.ensureValues(values);
        return flat;
    }

    private void appendEntries(DecodedBytes out, int from, int to) {
        for (int i = from; i < to && dictionary != null; i++) {
            int start = dictionary.start(ids[i]);
            out.append(dictionary.data(), start, dictionary.end(ids[i]) - start);
        }
    }

    private int[] idsWithRoom(int needed) {
        if (ids.length < needed) {
            ids = Arrays.copyOf(ids, Math.max(Math.max(needed, capacity), ids.length + ids.length / 2));
        }
        return ids;
    }
}
