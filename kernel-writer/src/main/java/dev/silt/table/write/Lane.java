package dev.silt.table.write;

import dev.silt.columnar.vector.StructVector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the rows of one or more partitions wait on their way to files. */
sealed interface Lane extends AutoCloseable permits StreamingLane, SortingLane {
    /** Adds rows of the data columns; {@code partitions} has each one's partition if the lane serves several. */
    void add(StructVector rows, int @Nullable [] partitions);

    long heldBytes();

    /** Gets the rows that are held out of memory. */
    void release();

    /** Whether finishing needs memory for merging. */
    boolean hasSpilled();

    /** Gives all rows to writers, and each writer to {@code done} once it has all of its own. */
    void finish(Consumer<PartitionWriter> done);

    @Override
    void close();
}
