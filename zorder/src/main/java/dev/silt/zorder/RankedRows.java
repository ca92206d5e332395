package dev.silt.zorder;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.BinReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bin's rows with their ranks. They can be gone through several times, and stay in memory if they fit. */
final class RankedRows {
    private static final double CACHE_SHARE = 0.4;
    private static final double SAMPLE_SHARE = 0.1;

    /** Rows in memory are rarely under this many times their size on disk, so a larger bin is not tried. */
    private static final int EXPANSION = 4;

    private static final int SAMPLE_WORKING_BYTES = 48;

    private final BinReader reader;
    private final List<ColumnPath> columns;
    private final Resources resources;
    private final List<Ranker> rankers;
    private final int[][] sampleRanks;
    private final SplittableRandom random = new SplittableRandom(0);
    private final List<List<Slice>> sampleParts = new ArrayList<>();
    private final double sampleShare;
    private @Nullable List<Batch> batches;
    private @Nullable Queue<Part> cache;
    private long cachedBytes;
    private double sampledBytesPerRow;

    /** A batch, and its rows' ranks by column. */
    record Part(Batch batch, int[][] ranks) {}

    /** Reads the rows once, to sample them. There must be at least one. */
    RankedRows(
            Bin bin,
            BinReader reader,
            List<ColumnPath> columns,
            long rows,
            long sampleRows,
            int bounds,
            Resources resources) {
        this.reader = reader;
        this.columns = columns;
        this.resources = resources;
        this.sampleShare = Math.min(1, (double) sampleRows / rows);
        columns.forEach(unused -> sampleParts.add(new ArrayList<>()));
        if (bin.bytes() * EXPANSION < resources.budget().total() * CACHE_SHARE) {
            batches = new ArrayList<>();
            reader.forEach(batch -> {
                sample(columns.stream().map(column -> column.in(batch)).toList(), rows);
                keep(batch);
            });
        } else {
            reader.forEach(columns, batch -> sample(batch.columns(), rows));
        }
        List<Vector> sample = sampleParts.stream()
                .map(parts -> Concat.of(parts.get(0).vector().type(), parts))
                .toList();
        sampleParts.clear();
        rankers = resources.workers().map(sample.size(), i -> new Ranker(sample.get(i), bounds, resources.workers()));
        sampleRanks = resources
                .workers()
                .map(sample.size(), i -> rankers.get(i).ranks(sample.get(i)))
                .toArray(int[][]::new);
        List<Batch> kept = batches;
        cache = kept == null
                ? null
                : new ConcurrentLinkedQueue<>(resources.workers().map(kept.size(), i -> rank(kept.get(i))));
        batches = null;
    }

    /** The ranks of a random sample, by column and row. */
    int[][] sample() {
        return sampleRanks;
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
                reader.forEach(batch -> start.accept(() -> rank(batch)));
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
        int[][] ranks = new int[columns.size()][];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = rankers.get(i).ranks(columns.get(i).in(batch));
        }
        return new Part(batch, ranks);
    }

    private void keep(Batch batch) {
        cachedBytes += batch.bytes() + (long) batch.size() * columns.size() * Integer.BYTES;
        if (cachedBytes > resources.budget().total() * CACHE_SHARE) {
            batches = null;
        } else if (batches != null) {
            batches.add(batch);
        }
    }

    /** Takes one row at random from each stretch of the batch, and the first row of all so that there is one. */
    private void sample(List<Vector> vectors, long allRows) {
        int size = vectors.get(0).size();
        boolean first = sampleParts.get(0).isEmpty();
        sampledBytesPerRow = Math.max(
                sampledBytesPerRow,
                (double) vectors.stream()
                                .mapToLong(vector -> vector.bytes(0, size))
                                .sum()
                        / size);
        double affordable = resources.budget().total() * SAMPLE_SHARE / (2 * sampledBytesPerRow + SAMPLE_WORKING_BYTES);
        int count = Math.min(size, Math.max(first ? 1 : 0, (int)
                (size * Math.min(sampleShare, affordable / allRows) + random.nextDouble())));
        if (count == 0) {
            return;
        }
        int[] rows = new int[count];
        for (int i = 0; i < count; i++) {
            rows[i] = count == size ? i : (int) ((i + random.nextDouble()) * size / count);
        }
        for (int i = 0; i < vectors.size(); i++) {
            Vector picked = Gather.rows(vectors.get(i), rows, 0, count);
            // Without its dictionary, which would otherwise stay in memory for a few rows' sake.
            sampleParts
                    .get(i)
                    .add(Slice.of(
                            picked instanceof BytesVector
                                    ? Concat.flat(picked.type(), List.of(Slice.of(picked)), count, picked.validity())
                                    : picked));
        }
    }
}
