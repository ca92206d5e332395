package dev.silt.columnar.sort;

import static dev.silt.columnar.sort.PackedLongs.SEGMENT_SHIFT;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.Workers;
import java.util.List;

/**
 * Rearranges packed columns so that reading them in a new order, one part of the output at a time, is cache-friendly.
 *
 * <p>Random reads over a large column fetch a cache line for each value. So each segment, which fits in the cache, is
 * first rearranged to make the rows of each part contiguous. A part then uses every byte that it fetches.
 */
final class Regrouping {
    private final int[] order;
    private final int partRows;

    /** The order's rows, with those of each part arranged by segment. */
    private final int[] bySegment;

    /** For each part, where each segment's rows start among its own, and where the last ends. */
    private final int[][] starts;

    /** For each part and segment, the place in the columns at which those rows now start. */
    private final int[][] places;

    /** Rearranges the columns for an order that has each of their rows once. */
    Regrouping(List<StoredColumn> columns, int[] order, int partRows, Workers workers) {
        this.order = order;
        this.partRows = partRows;
        int parts = (order.length - 1) / partRows + 1;
        int segments = ((order.length - 1) >>> SEGMENT_SHIFT) + 1;
        bySegment = new int[order.length];
        starts = new int[parts][segments + 1];
        places = new int[parts][segments];
        workers.forEach(parts, this::arrange);
        workers.forEach(segments, segment -> rearrange(segment, columns));
    }

    /** Returns the selection that reads one part, whose row numbers are {@code rows}. */
    Selection part(int part, int[] rows) {
        int[] indexes = new int[rows.length];
        locate(rows, starts[part].clone(), indexes);
        return new Selection(rows, new Selection.Runs(places[part], starts[part], indexes));
    }

    private void arrange(int part) {
        int from = part * partRows;
        int count = Math.min(partRows, order.length - from);
        count(order, from, count, starts[part]);
        Gather.accumulate(starts[part]);
        scatter(order, from, count, starts[part].clone(), bySegment);
    }

    private void rearrange(int segment, List<StoredColumn> columns) {
        int first = segment << SEGMENT_SHIFT;
        int[] rows = new int[Math.min(1 << SEGMENT_SHIFT, order.length - first)];
        for (int part = 0, filled = 0; part < starts.length; part++) {
            int count = starts[part][segment + 1] - starts[part][segment];
            System.arraycopy(bySegment, part * partRows + starts[part][segment], rows, filled, count);
            places[part][segment] = first + filled;
            filled += count;
        }
        long[] spare = new long[2 * rows.length];
        for (StoredColumn column : columns) {
            column.rearrange(segment, rows, spare);
        }
    }

    private static void count(int[] order, int from, int count, int[] counts) {
        for (int i = from; i < from + count; i++) {
            counts[(order[i] >>> SEGMENT_SHIFT) + 1]++;
        }
    }

    private static void scatter(int[] order, int from, int count, int[] next, int[] into) {
        for (int i = from; i < from + count; i++) {
            into[from + next[order[i] >>> SEGMENT_SHIFT]++] = order[i];
        }
    }

    private static void locate(int[] rows, int[] next, int[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = next[rows[i] >>> SEGMENT_SHIFT]++;
        }
    }
}
