package dev.silt.zorder;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.sort.RowStore;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.compaction.rewrite.RowSource;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows with their ranks, which can be gone through several times. Rows that fit stay in memory, and their numbers then stand
 * in for them until they are in order. Others are read again each time.
 */
final class RankedRows {
    private static final double CACHE_SHARE = 0.4;
    /** Rows in memory are rarely under this many times their size on disk, so a larger source is not tried. */
    private static final int EXPANSION = 2;

    private static final int PART_ROWS = 1 << 15;
    private static final StructType NUMBERS = new StructType().add("number", LongType.LONG, false);

    private final RowSource source;
    private final Resources resources;
    private final Ranking ranking;
    private final StructType schema;
    private @Nullable RowStore store;
    private final List<int[][]> storedRanks;

    /** A batch of {@link #partSchema}, and its rows' ranks by column. */
    record Part(Batch batch, int[][] ranks) {}

    /** Reads the rows once, to sample them. There must be at least one. */
    RankedRows(
            RowSource source,
            StructType schema,
            List<ColumnPath> columns,
            Sampler sampler,
            int bounds,
            Resources resources) {
        this.source = source;
        this.schema = schema;
        this.resources = resources;
        if (source.bytes() * EXPANSION < resources.budget().total() * CACHE_SHARE) {
            store = new RowStore(schema, resources.workers());
            source.forEach(batch -> {
                sampler.add(columns.stream().map(column -> column.in(batch)).toList());
                keep(batch, columns.size());
            });
        } else {
            source.forEach(columns, sampler::add);
        }
        ranking = new Ranking(columns, sampler.sample(), bounds, resources.workers());
        RowStore kept = store;
        storedRanks = kept == null ? List.of() : rankAll(kept);
    }

    /** The columns of the batches that {@link #forEach} gives. */
    StructType partSchema() {
        return store == null ? schema : NUMBERS;
    }

    /**
     * Passes on, in order, the whole rows for which a sorter holds {@code count} rows that start with {@link #partSchema}.
     *
     * @param last whether these are all rows, and will not be asked for again
     */
    void drain(Sorter sorter, long count, boolean last, Consumer<Slice> out) {
        RowStore rows = store;
        if (rows == null) {
            sorter.drain(out);
            return;
        }
        IntBuffer order = IntBuffer.allocate((int) count);
        sorter.drain(sorted -> {
            Gather.narrow(
                    ((LongVector) sorted.field(0).vector()).values(),
                    sorted.from(),
                    sorted.size(),
                    order.array(),
                    order.position());
            order.position(order.position() + sorted.size());
        });
        long partBytes = resources.budget().total() / 16;
        if (last) {
            rows.drain(order.array(), partBytes, out);
        } else {
            rows.gather(order.array(), partBytes, out);
        }
    }

    Ranking ranking() {
        return ranking;
    }

    /** Applies {@code work} to the rows in parallel, and passes its results to {@code out} in order. */
    <T> void forEach(Function<Part, T> work, Consumer<T> out) {
        Deque<Workers.Task<T>> running = new ArrayDeque<>();
        Consumer<Supplier<Part>> start = part -> {
            running.add(resources.workers().submit(() -> work.apply(part.get())));
            if (running.size() > 2 * resources.workers().threads()) {
                out.accept(running.removeFirst().join());
            }
        };
        try {
            if (store == null) {
                source.forEach(batch -> {
                    start.accept(() -> rank(batch));
                    while (!running.isEmpty() && batch.bytes() > HeapLimit.LARGE_BATCH_BYTES) {
                        out.accept(running.removeFirst().join());
                    }
                });
            } else {
                for (int i = 0; i < storedRanks.size(); i++) {
                    int index = i;
                    start.accept(() -> numbered(index));
                }
            }
            while (!running.isEmpty()) {
                out.accept(running.removeFirst().join());
            }
        } finally {
            running.forEach(Workers.Task::discard);
        }
    }

    private Part rank(Batch batch) {
        return new Part(batch, ranking.ranks(batch));
    }

    private List<int[][]> rankAll(RowStore rows) {
        rows.store();
        return resources.workers().map((rows.rows() - 1) / PART_ROWS + 1, part -> {
            int from = part * PART_ROWS;
            return ranking.ranks(column -> rows.range(column, from, from + Math.min(PART_ROWS, rows.rows() - from)));
        });
    }

    private Part numbered(int part) {
        int[][] ranks = storedRanks.get(part);
        long[] numbers = new long[ranks[0].length];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = (long) part * PART_ROWS + i;
        }
        return new Part(Batch.of(NUMBERS, LongVector.of(LongType.LONG, numbers)), ranks);
    }

    private void keep(Batch batch, int rankedColumns) {
        RowStore rows = store;
        if (rows == null) {
            return;
        }
        rows.add(Slice.of(batch.asStruct()));
        long bytes = rows.heapBytes() + (long) rows.rows() * rankedColumns * Integer.BYTES;
        if (bytes > resources.budget().total() * CACHE_SHARE || rows.rows() > Integer.MAX_VALUE / 2) {
            store = null;
        }
    }
}
