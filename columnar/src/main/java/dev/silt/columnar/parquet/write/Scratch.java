package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.LongDictionary;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

/** The buffers in which one column chunk is encoded, kept for the next chunk. Each grows on demand. */
final class Scratch implements AutoCloseable {
    private static final int LARGE_CHUNK_ROWS = 1 << 16;

    /** After so many small chunks in a row the buffers are given up, or one large write would hold memory for good. */
    private static final int SMALL_CHUNKS_TO_SHRINK = 1000;

    private static final AtomicInteger UNTIL_SHRINKING = new AtomicInteger();
    private static volatile Deque<SoftReference<Scratch>> pool = new ConcurrentLinkedDeque<>();

    private final Deque<SoftReference<Scratch>> home = pool;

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
    private long[] longs = new long[0];

    private Scratch() {}

    /** Buffers for a whole chunk of so many rows. */
    static Scratch borrow(int rows) {
        if (rows >= LARGE_CHUNK_ROWS) {
            UNTIL_SHRINKING.set(SMALL_CHUNKS_TO_SHRINK);
        } else if (UNTIL_SHRINKING.decrementAndGet() == 0) {
            pool = new ConcurrentLinkedDeque<>();
        }
        return borrow();
    }

    static Scratch borrow() {
        SoftReference<Scratch> idle = pool.poll();
        Scratch scratch = idle == null ? null : idle.get();
        return scratch == null ? new Scratch() : scratch;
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
        home.push(new SoftReference<>(this));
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
