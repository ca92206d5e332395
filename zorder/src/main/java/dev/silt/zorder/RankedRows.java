package dev.silt.zorder;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.RowSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows with their ranks. They can be gone through several times, and stay in memory if they fit. */
final class RankedRows {
    private static final double CACHE_SHARE = 0.4;
    /** Rows in memory are rarely under this many times their size on disk, so a larger source is not tried. */
    private static final int EXPANSION = 4;

    private final RowSource source;
    private final Resources resources;
    private final Ranking ranking;
    private @Nullable List<Batch> batches;
    private @Nullable Queue<Part> cache;
    private long cachedBytes;

    /** A batch, and its rows' ranks by column. */
    record Part(Batch batch, int[][] ranks) {}

    /** Reads the rows once, to sample them. There must be at least one. */
    RankedRows(RowSource source, List<ColumnPath> columns, Sampler sampler, int bounds, Resources resources) {
        this.source = source;
        this.resources = resources;
        if (source.bytes() * EXPANSION < resources.budget().total() * CACHE_SHARE) {
            batches = new ArrayList<>();
            source.forEach(batch -> {
                sampler.add(columns.stream().map(column -> column.in(batch)).toList());
                keep(batch, columns.size());
            });
        } else {
            source.forEach(columns, sampler::add);
        }
        ranking = new Ranking(columns, sampler.sample(), bounds, resources.workers());
        List<Batch> kept = batches;
        cache = kept == null
                ? null
                : new ConcurrentLinkedQueue<>(resources.workers().map(kept.size(), i -> rank(kept.get(i))));
        batches = null;
    }

    Ranking ranking() {
        return ranking;
    }

    /**
     * Applies {@code work} to the rows in parallel, and passes its results to {@code out} in order.
     *
     * @param last whether the rows can be forgotten as they go
     */
    <T> void forEach(Function<Part, T> work, Consumer<T> out, boolean last) {
        Deque<Workers.Task<T>> running = new ArrayDeque<>();
        Consumer<Supplier<Part>> start = part -> {
            running.add(resources.workers().submit(() -> work.apply(part.get())));
            if (running.size() > 2 * resources.workers().threads()) {
                out.accept(running.removeFirst().join());
            }
        };
        Queue<Part> kept = cache;
        try {
            if (kept == null) {
                source.forEach(batch -> start.accept(() -> rank(batch)));
            } else {
                cache = last ? null : kept;
                for (Iterator<Part> parts = kept.iterator(); parts.hasNext(); ) {
                    Part part = parts.next();
                    start.accept(() -> part);
                    if (last) {
                        parts.remove();
                    }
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

    private void keep(Batch batch, int rankedColumns) {
        cachedBytes += batch.bytes() + (long) batch.size() * rankedColumns * Integer.BYTES;
        if (cachedBytes > resources.budget().total() * CACHE_SHARE) {
            batches = null;
        } else if (batches != null) {
            batches.add(batch);
        }
    }
}
