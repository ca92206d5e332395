package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.memory.Recycler;
import dev.silt.columnar.parquet.encoding.DeltaPrefixEncoder;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import java.util.Arrays;

/** Pooled buffers for encoding one column of a stripe. Each grows on demand. */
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
    final DeltaPrefixEncoder prefixEncoder = new DeltaPrefixEncoder();
    private final LongDictionary longDictionary = new LongDictionary();
    private final BytesDictionary bytesDictionary = new BytesDictionary();
    private long[] longs = new long[0];
    private long[] validity = new long[0];

    private Scratch() {}

    /** Buffers for a stripe of so many rows. */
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

    /** The array of validity bits, with its contents, with room for at least so many. */
    long[] validity(int bits) {
        if (validity.length < Bits.words(bits)) {
            validity = Arrays.copyOf(validity, 2 * Bits.words(bits));
        }
        return validity;
    }

    /** The array {@link #entries}, filled with {@code count} numbers that rise from {@code first}. */
    int[] sequence(int first, int count) {
        int[] numbers = entries.get(count);
        Gather.sequence(first, count, numbers);
        return numbers;
    }

    /** An empty dictionary that lasts until this is closed. */
    Dictionary dictionary(DataType type) {
        return Kind.of(type).isBytes() ? bytesDictionary : longDictionary;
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
