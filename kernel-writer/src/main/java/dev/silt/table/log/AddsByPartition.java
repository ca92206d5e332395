package dev.silt.table.log;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Groups the adds of a large checkpoint by partition, so that a reader of one partition can skip most row groups.
 *
 * <p>A partition's files keep their order. Partitions follow in the order in which they first appear, so that
 * neighbouring dates stay close. It holds up to a quarter of the memory budget, and spills the rest.
 */
final class AddsByPartition implements AutoCloseable {
    /** Further partitions share one rank and stay mixed, which bounds the heap. */
    private static final int MOST_RANKS = 1 << 17;

    private static final String RANK = "rank";

    private final StructType schema;
    private final Sorter sorter;

    /** By the hash of the partition values. Partitions with the same hash would only be mixed. */
    private final LongHashTable ranks = new LongHashTable(1);

    private StructBuilder batch;

    /** Prepares for adds of this type. */
    AddsByPartition(DataType type, Resources resources) {
        schema = new StructType().add("add", type).add(RANK, LongType.LONG);
        sorter = new Sorter(
                schema,
                List.of(SortKey.ascending(ColumnPath.of(RANK))),
                resources.budget().total() / 4,
                resources);
        batch = new StructBuilder(schema, 64);
    }

    /** Takes a checkpoint's row that holds an add of this partition. */
    void add(Map<String, @Nullable Object> row, Map<String, @Nullable String> partition) {
        batch.field(0).appendObject(row.get("add"));
        batch.field(1).appendObject(rank(partition));
        batch.endStruct();
        if (CheckpointWriter.isFull(batch)) {
            endBatch();
        }
    }

    /** Passes on all adds, as slices of the {@code add} column. */
    void drain(Consumer<Slice> out) {
        endBatch();
        sorter.drain(rows -> out.accept(rows.field(0)));
    }

    @Override
    public void close() {
        sorter.close();
    }

    private void endBatch() {
        sorter.add(Slice.of(batch.build()));
        batch = new StructBuilder(schema, 64);
    }

    private long rank(Map<String, @Nullable String> partition) {
        long hash = LongHashTable.hash(partition);
        int slot = ranks.find(hash);
        if (slot == LongHashTable.ABSENT && ranks.size() < MOST_RANKS) {
            slot = ranks.add(hash);
            ranks.set(slot, 0, ranks.size());
        }
        return slot == LongHashTable.ABSENT ? MOST_RANKS + 1 : ranks.get(slot, 0);
    }
}
