package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.LongDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Reads the values of a column that fits in longs. */
final class LongReader extends ValueReader {
    private static final long[] NONE = {};

    /** Ids are unpacked in blocks of this size, so that they are still in the L1 cache when they are looked up. */
    private static final int BLOCK_IDS = 1024;

    private int[] block = {};
    private final long[] packed = new long[Long.SIZE];
    private long[] values = NONE;
    private @Nullable LongDecoder decoder;

    LongReader(Leaf leaf) {
        super(leaf);
    }

    @Override
    void startBatch(int capacity, int pageBytes, long mostBytes) {
        values = new long[capacity];
        size = 0;
    }

    @Override
    void startValues(Encoding encoding, PageBytes page, int mostValues) {
        decoder = leaf.longs(encoding, page, mostValues);
    }

    @Override
    void readValues(int count) {
        Objects.requireNonNull(decoder).read(withRoom(size + count), size, count);
    }

    @Override
    void readIds(HybridDecoder ids, Vector dictionary, int count) {
        long[] entries = ((LongVector) dictionary).values();
        long[] out = withRoom(size + count);
        if (block.length < Math.min(BLOCK_IDS, count)) {
            block = new int[Math.min(BLOCK_IDS, 2 * count)];
        }
        for (int done = 0; done < count; done += block.length) {
            int step = Math.min(block.length, count - done);
            ids.read(block, 0, step);
            lookUp(entries, block, step, out, size + done);
        }
    }

    private static void lookUp(long[] entries, int[] ids, int count, long[] out, int at) {
        try {
            for (int i = 0; i < count; i++) {
                out[at + i] = entries[ids[i]];
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            // Rely on the array's bounds check, since an explicit one would cost as much as the lookup.
            throw new DamagedDataException(BAD_ID, e);
        }
    }

    @Override
    Vector finish(int slots, long @Nullable [] validity) {
        long[] out = withRoom(slots);
        values = NONE;
        if (validity != null) {
            spread(out, size, validity, slots);
        }
        return new LongVector(leaf.decodedType(), slots, out, validity);
    }

    /** Moves the first {@code count} values to the positions of the non-null rows, in place, starting at the end. */
    private void spread(long[] values, int count, long[] validity, int slots) {
        int left = count;
        for (int start = (slots - 1) & -64, end = slots; left > 0 && left < end; end = start, start -= 64) {
            long word = validity[start >>> 6] & (-1L >>> -end);
            int present = Long.bitCount(word);
            left -= present;
            System.arraycopy(values, left, packed, 0, present);
            for (int i = 0; i < present; i++, word &= word - 1) {
                values[start + Long.numberOfTrailingZeros(word)] = packed[i];
            }
        }
    }

    private long[] withRoom(int needed) {
        if (values.length < needed) {
            values = Arrays.copyOf(values, Math.max(needed, values.length + values.length / 2));
        }
        return values;
    }
}
