package dev.silt.table.write;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.RunSplitter;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A buffer that sorts its rows before writing them. It serves either one partition or, if shared, all partitions from
 * {@code firstPartition} on. A shared buffer sorts by partition first, and so writes one partition after another.
 */
final class SortingPartitionBuffer implements PartitionBuffer {
    /** The name of the added column of partition numbers. It is empty, so it cannot collide with a table's column. */
    private static final String PARTITION = "";

    private final StructType schema;
    private final int firstPartition;
    private final IntFunction<PartitionWriter> open;
    private final Sorter sorter;
    private long[] rowCounts = new long[1];
    private @Nullable PartitionWriter writer;

    SortingPartitionBuffer(
            StructType dataSchema,
            List<SortKey> order,
            int firstPartition,
            boolean shared,
            IntFunction<PartitionWriter> open,
            long memory,
            Resources resources) {
        List<SortKey> keys = new ArrayList<>(order);
        if (shared) {
            keys.add(0, SortKey.ascending(ColumnPath.of(PARTITION)));
        }
        this.schema = shared ? dataSchema.add(PARTITION, LongType.LONG, false) : dataSchema;
        this.firstPartition = firstPartition;
        this.open = open;
        this.sorter = new Sorter(schema, keys, memory, resources);
    }

    @Override
    public void add(StructVector rows, int @Nullable [] partitions) {
        if (partitions == null) {
            rowCounts[0] += rows.size();
            sorter.add(Slice.of(rows));
            return;
        }
        long[] keys = new long[rows.size()];
        for (int row = 0; row < keys.length; row++) {
            int index = partitions[row] - firstPartition;
            if (index >= rowCounts.length) {
                rowCounts = Arrays.copyOf(rowCounts, 2 * index);
            }
            rowCounts[index]++;
            keys[row] = index;
        }
        List<Vector> columns = new ArrayList<>(rows.fields());
        columns.add(LongVector.of(LongType.LONG, keys));
        sorter.add(Slice.of(new StructVector(schema, rows.size(), columns, null)));
    }

    @Override
    public long heldBytes() {
        return sorter.heldBytes();
    }

    @Override
    public void release() {
        sorter.spill();
    }

    @Override
    public boolean hasSpilled() {
        return sorter.hasSpilled();
    }

    @Override
    public void finish(Consumer<PartitionWriter> done) {
        sorter.drain(new RunSplitter(rowCounts, this::openRun, unused -> {
            PartitionWriter full = Objects.requireNonNull(writer);
            writer = null;
            done.accept(full);
        }));
    }

    private ParquetWriter openRun(int run) {
        writer = open.apply(firstPartition + run);
        return writer.rows();
    }

    @Override
    public void close() {
        try (sorter) {
            if (writer != null) {
                writer.close();
            }
        }
    }
}
