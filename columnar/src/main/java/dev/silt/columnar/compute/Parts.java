package dev.silt.columnar.compute;

import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Applies some work to a batch, split into as many row ranges as it takes to keep each result small, and iterates over
 * the results.
 *
 * <p>The size of an expression's result is not known in advance, so the work first gets all rows. It calls
 * {@link #requireRoom} before it allocates, and is retried with fewer rows if that throws. So it must have no side
 * effects. A single row is never split, and is bounded by {@link HeapLimit} instead.
 */
public final class Parts<T> implements Iterator<T> {
    /** The bytes at which a vector that is being built ends its part. */
    public static final long VECTOR_BYTES = Math.min(64 << 20, HeapLimit.LARGE_BATCH_BYTES);

    private static final long PART_BYTES = 2 * VECTOR_BYTES;
    /** A part that fails is wasted work, so a larger one is tried only after this many that fit. */
    private static final int SUCCESSES_TO_GROW = 8;

    private final int rows;
    private final Work<T> work;
    private int from;
    private int step;
    private int successes;

    /** Work on the rows from {@code from} until {@code to}. */
    @FunctionalInterface
    public interface Work<T> {
        T apply(int from, int to);
    }

    /** Creates the iterator without doing any work. With zero rows there is still one, empty part. */
    public Parts(int rows, Work<T> work) {
        this.rows = rows;
        this.work = work;
        step = rows;
    }

    /** Splits a batch, also where its dictionary-encoded columns would expand to far more than a batch should hold. */
    public static <T> Parts<T> of(Batch batch, Function<Batch, T> work) {
        return new Parts<>(batch.size(), (from, to) -> {
            requireRoom(batch.asStruct().bytes(from, to) / 2, to - from);
            return work.apply(Gather.range(batch, from, to));
        });
    }

    /** Throws {@link BatchTooLargeException} if several rows take too many bytes for one part. */
    public static void requireRoom(long bytes, int rows) {
        requireRoom(bytes, rows, rows);
    }

    /** Like {@link #requireRoom(long, int)}, where {@code bytes} covers only the first {@code done} rows. */
    public static void requireRoom(long bytes, int done, int rows) {
        if (bytes > PART_BYTES && rows > 1) {
            throw new BatchTooLargeException((double) VECTOR_BYTES / bytes * done / rows);
        }
    }

    /** Throws {@link BatchTooLargeException} if a vector is full although some of its {@code rows} are still to come. */
    public static void requireRoom(VectorBuilder built, int rows) {
        if (built.bytes() > VECTOR_BYTES && built.size() < rows) {
            throw new BatchTooLargeException((double) built.size() / rows);
        }
    }

    /** The bytes that {@link Gather} would copy for the first {@code count} of these rows, which may repeat. */
    public static long gatheredBytes(Vector vector, int[] rows, int count) {
        long bytes = 0;
        if (vector instanceof StructVector struct) {
            for (Vector field : struct.fields()) {
                bytes += gatheredBytes(field, rows, count);
            }
        } else if (vector instanceof ListVector
                || (vector instanceof BytesVector values && values.dictionary() == null)) {
            for (int i = 0; i < count; i++) {
                bytes += vector.bytes(rows[i], rows[i] + 1);
            }
        } else if (count > 0 && vector instanceof LongVector) {
            bytes = count * vector.bytes(0, 1);
        }
        return bytes;
    }

    /** Concatenates the arrays of all parts. */
    public static int[] joined(Parts<int[]> parts) {
        int[] first = parts.next();
        if (!parts.hasNext()) {
            return first;
        }
        IntStream.Builder all = IntStream.builder();
        Arrays.stream(first).forEach(all);
        parts.forEachRemaining(part -> Arrays.stream(part).forEach(all));
        return all.build().toArray();
    }

    @Override
    public boolean hasNext() {
        return from < rows || successes == 0;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        while (true) {
            int count = Math.min(step, rows - from);
            try {
                T result = work.apply(from, from + count);
                from += count;
                step = ++successes % SUCCESSES_TO_GROW == 0 ? (int) Math.min(rows, 2L * step) : step;
                return result;
            } catch (BatchTooLargeException e) {
                if (count <= 1) {
                    throw new IllegalStateException("A single row cannot be cut.", e);
                }
                step = (int) Math.max(1, Math.min(count - 1, Math.round(count * e.share)));
            }
        }
    }
}
