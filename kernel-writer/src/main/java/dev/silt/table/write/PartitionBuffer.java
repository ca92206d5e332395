package dev.silt.table.write;

import dev.silt.columnar.vector.StructVector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Buffers the rows of one or more partitions for a {@link TableWriter}, until they are written to files. */
sealed interface PartitionBuffer extends AutoCloseable permits StreamingPartitionBuffer, SortingPartitionBuffer {
    /** Adds rows of the data columns; {@code partitions} has each one's partition if the buffer serves several. */
    void add(StructVector rows, int @Nullable [] partitions);

    long heldBytes();

    /** Frees the memory of the buffered rows, by writing a row group or by spilling them. */
    void release();

    /** Whether rows have been spilled, so that {@link #finish} needs memory to merge them. */
    boolean hasSpilled();

    /** Writes the remaining rows, and passes each partition's writer to {@code done} once it has all its rows. */
    void finish(Consumer<PartitionWriter> done);

    @Override
    void close();
}
