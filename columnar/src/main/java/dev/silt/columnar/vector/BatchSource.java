package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stream of batches that all have one schema. It is read by one thread at a time. */
public interface BatchSource extends AutoCloseable {
    /** Returns the schema of every batch. */
    StructType schema();

    /** Returns the next batch, or null at the end. A batch stays valid after later calls. */
    @Nullable
    Batch next();

    /** Returns the fraction of the input that has been read, from 0 to 1, or NaN, the default, if that is unknown. */
    default double progress() {
        return Double.NaN;
    }

    /** Releases the source's files and other resources. By default it does nothing. */
    @Override
    default void close() {}

    /** Returns a source that gives these batches once, in order. They must all have this schema. */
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
