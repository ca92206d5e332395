package dev.silt.sql.operator;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.sort.SpilledRows;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hash aggregation: returns the keys and aggregates of each group of a source's rows.
 *
 * <p>Batches go round-robin to one {@link GroupTable} for each thread, and the tables are merged at the end. A table
 * that outgrows its memory is spilled into partitions by the hash of its keys. Each partition is then merged on its
 * own, and spilled again if need be.
 */
public final class GroupedRows implements BatchSource {
    private static final long LEAST_TABLE_BYTES = 8 << 20;

    /**
     * A table with fewer groups than this is not spilled unless it is very large, since partitioning would gain little.
     */
    private static final int LEAST_SPILLED_GROUPS = 16;

    private final BatchSource input;
    private final List<Evaluator> keys;
    private final List<Aggregate> aggregates;
    private final StructType schema;
    private final Resources resources;
    private final MemoryBudget.Reservation reservation;

    /** A stack of the spilled partitions that are still to be merged, with the most recently split at the end. */
    private final Deque<SpilledGroups> spilled = new ArrayDeque<>();

    private long memory;
    private @Nullable GroupTable finished;

    /** A table to which a task has added the first part of a batch, and the parts that remain. */
    private record Started(GroupTable table, Iterator<List<Vector>> rest) {}

    /** {@code schema} has the keys and then the aggregates. */
    public GroupedRows(
            BatchSource input,
            List<Evaluator> keys,
            List<Aggregate> aggregates,
            StructType schema,
            Resources resources) {
        this.input = input;
        this.keys = keys;
        this.aggregates = aggregates;
        this.schema = schema;
        this.resources = resources;
        reservation = resources.budget().reserve();
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        if (finished == null) {
            finished = readInput();
        }
        while (true) {
            Batch results = finished.nextResults();
            if (results != null) {
                return new Batch(schema, results.size(), results.columns());
            }
            while (!spilled.isEmpty() && spilled.getLast().isEmpty()) {
                spilled.removeLast();
            }
            if (spilled.isEmpty()) {
                reservation.close();
                return null;
            }
            // Drop the groups that were returned before reading the next partition, so that both are never held.
            finished = newTable();
            finished = readPartition();
        }
    }

    @Override
    public void close() {
        try (input) {
            spilled.forEach(SpilledGroups::close);
            reservation.close();
        }
    }

    private GroupTable readInput() {
        // Read a batch before choosing the memory limit. By then any grouping or sort in the input has reserved its
        // share.
        Batch batch = input.next();
        memory = OperatorMemory.of(resources.budget());
        int parallelism = (int) Math.max(1, Math.min(resources.workers().threads(), memory / LEAST_TABLE_BYTES));
        SpilledGroups spill = newSpill();
        Deque<Workers.Task<Started>> busy = new ArrayDeque<>();
        List<GroupTable> tables = new ArrayList<>();
        try {
            for (; batch != null; batch = input.next()) {
                boolean large = batch.bytes() > HeapLimit.LARGE_BATCH_BYTES;
                boolean needsNewTable = busy.isEmpty() || (busy.size() < parallelism && !large);
                GroupTable table = needsNewTable
                        ? newTable()
                        : spillIfOver(
                                complete(busy.removeFirst().join(), memory / parallelism, spill),
                                memory / parallelism,
                                spill,
                                1);
                reservation.resize(parallelism * table.bytes());
                Batch rows = batch;
                busy.addLast(resources.workers().submit(() -> {
                    Iterator<List<Vector>> parts = GroupTable.evaluate(rows, keys, aggregates);
                    table.add(parts.next());
                    return new Started(table, parts.hasNext() ? parts : Collections.emptyIterator());
                }));
                if (large) {
                    // Wait for a large batch, so that two are never held at once.
                    busy.getLast().join();
                }
            }
            while (!busy.isEmpty()) {
                tables.add(complete(busy.removeFirst().join(), memory / parallelism, spill));
            }
        } finally {
            busy.forEach(Workers.Task::discard);
        }
        input.close();
        GroupTable all = tables.isEmpty() ? newTable() : tables.remove(0);
        while (!tables.isEmpty()) {
            GroupTable other = tables.remove(0);
            if (spill.isEmpty()) {
                for (Batch states = other.nextStates(); states != null; states = other.nextStates()) {
                    all.merge(states);
                }
            } else {
                spill.add(other);
            }
        }
        return finish(all, spill);
    }

    private GroupTable readPartition() {
        try (SpilledRows partition = spilled.getLast().take()) {
            SpilledGroups spill = newSpill();
            GroupTable table = newTable();
            while (partition.hasNext()) {
                resources.workers().checkCancelled();
                // One group may arrive in several blocks. Spill only from two groups up, or it would be repartitioned
                // for ever.
                table = spillIfOver(table, memory, spill, 2);
                table.merge(new Batch((StructVector) partition.next().vector(), null));
                reservation.resize(table.bytes());
            }
            return finish(table, spill);
        }
    }

    /** Adds the parts of a batch that a task left over, and spills between them if need be. */
    private GroupTable complete(Started started, long limit, SpilledGroups spill) {
        GroupTable table = started.table();
        while (started.rest().hasNext()) {
            resources.workers().checkCancelled();
            table = spillIfOver(table, limit, spill, 1);
            table.add(CurrentOperation.run(resources.workers(), started.rest()::next));
        }
        return table;
    }

    /**
     * Spills the table and returns a new one if it is over the limit, and otherwise returns it. A table with few groups
     * is kept, unless it has at least {@code fewestLarge} and exceeds the row size limit.
     */
    private GroupTable spillIfOver(GroupTable table, long limit, SpilledGroups spill, int fewestLarge) {
        long bytes = table.bytes();
        if (keys.isEmpty()
                || bytes <= limit
                || table.size() < (bytes > HeapLimit.ROW_BYTES ? fewestLarge : LEAST_SPILLED_GROUPS)) {
            return table;
        }
        spill.add(table);
        return newTable();
    }

    /** Returns the table if nothing was spilled. Otherwise spills its groups too, and returns an empty table. */
    private GroupTable finish(GroupTable table, SpilledGroups spill) {
        if (spill.isEmpty()) {
            reservation.resize(table.bytes());
            return table;
        }
        spill.add(table);
        spill.flush();
        reservation.resize(memory);
        return newTable();
    }

    private SpilledGroups newSpill() {
        spilled.addLast(new SpilledGroups(keys.size(), spilled.size(), memory, resources));
        return spilled.getLast();
    }

    private GroupTable newTable() {
        return new GroupTable(keys, aggregates);
    }
}
