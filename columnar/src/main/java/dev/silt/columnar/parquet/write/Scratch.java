package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.memory.Recycler;
import dev.silt.columnar.parquet.encoding.DeltaPrefixEncoder;
import dev.silt.columnar.vector.Batch;
import java.util.Arrays;

/** The buffers in which one column chunk is encoded, kept for the next chunk. Each grows on demand. */
final class Scratch implements AutoCloseable {
    private static final Recycler<Scratch> IDLE = new Recycler<>(Scratch::new);

    final ByteSink valueBytes = new ByteSink();
    final ByteSink page = new ByteSink();
    final ByteSink compressed = new ByteSink();
    final Ints repetitions = new Ints();
    final Ints definitions = new Ints();
    final Ints ids = new Ints();
    final Ints rows = new Ints();
    final Ints entries = new Ints();
    final LongDictionary longDictionary = new LongDictionary();
    final BytesDictionary bytesDictionary = new BytesDictionary();
    final DeltaPrefixEncoder prefixEncoder = new DeltaPrefixEncoder();
    private long[] longs = new long[0];

    private Scratch() {}

    /** Buffers for a chunk of so many rows. */
    static Scratch borrow(int rows) {
        return IDLE.take(rows >= Batch.TARGET_ROWS);
    }

    /** The array of longs, with its contents, at least this long. */
    long[] longs(int length) {
        if (longs.length < length) {
            longs = Arrays.copyOf(longs, Math.max(length, 2 * longs.length));
        }
        return longs;
    }

    @Override
    public void close() {
        longDictionary.clear();
        bytesDictionary.clear();
        IDLE.give(this);
    }

    static final class Ints {
        private int[] array = new int[0];

        /** The array, with its contents, at least this long. */
        int[] get(int length) {
            if (array.length < length) {
                array = Arrays.copyOf(array, Math.max(length, 2 * array.length));
            }
            return array;
        }
    }
}
