package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stream of batches that all have one schema. It is read by one thread at a time. */
public interface BatchSource extends AutoCloseable {
    StructType schema();

    /** The next batch, or null at the end. A batch stays valid after later calls. */
    @Nullable
    Batch next();

    /** The share of the input that has been read, from 0 to 1, or NaN if unknown. */
    default double progress() {
        return Double.NaN;
    }

    @Override
    default void close() {}

    static BatchSource of(StructType schema, Iterable<Batch> batches) {
        Iterator<Batch> iterator = batches.iterator();
        return new BatchSource() {
            @Override
            public StructType schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                return iterator.hasNext() ? Objects.requireNonNull(iterator.next(), "a batch") : null;
            }
        };
    }
}
