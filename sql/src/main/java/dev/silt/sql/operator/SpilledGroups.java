package dev.silt.sql.operator;

import dev.silt.columnar.compute.Buckets;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SpilledRows;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The partial states of groups on disk, hash-partitioned by key. */
final class SpilledGroups implements AutoCloseable {
    private static final int PARTITION_BITS = 5;
    private static final int PARTITIONS = 1 << PARTITION_BITS;
    private static final long LEAST_BLOCK_BYTES = 16 << 10;
    private static final long MOST_BLOCK_BYTES = 1 << 20;

    private final int keys;
    private final int level;
    private final long blockBytes;
    private final Resources resources;
    private final Map<Integer, SpilledRows> partitions = new TreeMap<>();

    /** {@code level} is how often these groups have been partitioned before, and seeds the hash. */
    SpilledGroups(int keys, int level, long memory, Resources resources) {
        this.keys = keys;
        this.level = level;
        this.resources = resources;
        blockBytes = Math.max(LEAST_BLOCK_BYTES, Math.min(MOST_BLOCK_BYTES, memory / (4 * PARTITIONS)));
    }

    boolean isEmpty() {
        return partitions.isEmpty();
    }

    /** Moves all groups of the table to disk. */
    void add(GroupTable table) {
        for (Batch states = table.nextStates(); states != null; states = table.nextStates()) {
            StructType schema = states.schema();
            int[] numbers = Keys.partitions(states.columns().subList(0, keys), level, PARTITION_BITS);
            Buckets buckets = Buckets.of(numbers, 0, numbers.length, PARTITIONS - 1);
            for (int i = 0; i < PARTITIONS; i++) {
                if (buckets.size(i) > 0) {
                    partitions
                            .computeIfAbsent(i, unused -> new SpilledRows(schema, blockBytes, resources))
                            .write(Slice.of(Gather.rows(
                                    states.asStruct(), buckets.rows(), buckets.start(i), buckets.start(i + 1))));
                }
            }
        }
    }

    void flush() {
        partitions.values().forEach(SpilledRows::flush);
    }

    /** Removes and returns one of the remaining partitions, which the caller must close. */
    SpilledRows take() {
        return Objects.requireNonNull(
                partitions.remove(partitions.keySet().iterator().next()));
    }

    @Override
    public void close() {
        partitions.values().forEach(SpilledRows::close);
        partitions.clear();
    }
}
