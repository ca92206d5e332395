package dev.silt.zorder;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Draws a random sample of some columns from rows that pass by, smaller than asked for if memory is short. */
final class Sampler {
    private static final double BUDGET_SHARE = 0.1;
    private static final int WORKING_BYTES_PER_ROW = 48;

    private final long allRows;
    private final double share;
    private final long budget;
    private final SplittableRandom random = new SplittableRandom(0);
    private final List<List<Slice>> parts = new ArrayList<>();
    private double bytesPerRow;

    Sampler(long allRows, long wantedRows, long budget) {
        this.allRows = allRows;
        this.share = Math.min(1, (double) wantedRows / allRows);
        this.budget = budget;
    }

    /**
     * Samples a batch by taking one random row from each of equal ranges. The first batch always gives a row, so the
     * sample is never empty.
     */
    void add(List<Vector> columns) {
        int size = columns.get(0).size();
        if (size == 0) {
            return;
        }
        long bytes = columns.stream().mapToLong(column -> column.bytes(0, size)).sum();
        bytesPerRow = Math.max(bytesPerRow, (double) bytes / size);
        double affordable = budget * BUDGET_SHARE / (2 * bytesPerRow + WORKING_BYTES_PER_ROW);
        int wanted = (int) (size * Math.min(share, affordable / allRows) + random.nextDouble());
        int count = Math.min(size, Math.max(parts.isEmpty() ? 1 : 0, wanted));
        if (count == 0) {
            return;
        }
        int[] rows = new int[count];
        for (int i = 0; i < count; i++) {
            rows[i] = count == size ? i : (int) ((i + random.nextDouble()) * size / count);
        }
        parts.add(columns.stream().map(column -> Slice.of(pick(column, rows))).toList());
    }

    /** The sample by column, or no column if there was no row. */
    List<Vector> sample() {
        return IntStream.range(0, parts.isEmpty() ? 0 : parts.get(0).size())
                .mapToObj(i -> parts.stream().map(part -> part.get(i)).toList())
                .map(column -> Concat.of(column.get(0).vector().type(), column))
                .toList();
    }

    /** Copies rows without their dictionary, which would otherwise stay in memory for the sake of a few rows. */
    private static Vector pick(Vector column, int[] rows) {
        Vector picked = Gather.rows(column, rows, 0, rows.length);
        return picked instanceof BytesVector
                ? Concat.flat(picked.type(), List.of(Slice.of(picked)), rows.length, picked.validity())
                : picked;
    }
}
