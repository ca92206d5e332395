package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Sorts rows that are all in memory. */
final class MemorySort {
    private static final int BLOCK_BITS = 8;

    /** Fewer rows leave a column in the cache while it is gathered. */
    private static final int PACKED_ROWS = 1 << 18;

    private MemorySort() {}

    /**
     * Passes the rows on in order, in parts of about {@code partBytes}. Rows with equal keys keep their order.
     *
     * @param spareBytes memory that may be spent on speed
     */
    static void sort(
            RowSpan rows, List<SortKey> keys, long partBytes, long spareBytes, Workers workers, Consumer<Slice> out) {
        if (rows.rows() == 0) {
            return;
        }
        ScatteredColumn all = new ScatteredColumn(rows.slices(), rows.rows());
        // A stable sort keeps an order that is already there, such as that of time, so those last keys need no work.
        int needed = keys.size();
        while (needed > 0 && all.field(keys.get(needed - 1).column()).isInOrder(keys.get(needed - 1))) {
            needed--;
        }
        boolean pack = rows.rows() >= PACKED_ROWS && spareBytes >= rows.bytes() / 2;
        int[] order = needed == 0 ? null : order(all, keys.subList(0, needed), pack, workers);
        if (order == null || isIdentity(order)) {
            rows.slices().forEach(out);
            return;
        }
        // Parts are large because gathering a column in one go finds more of it in the cache.
        int parts = (int) Math.min(rows.rows(), 1 + rows.bytes() / partBytes);
        for (int part = 0; part < parts; part++) {
            Picks numbered = Picks.of(order, (int) ((long) order.length * part / parts), (int)
                    ((long) order.length * (part + 1) / parts));
            out.accept(Slice.of(all.gather(locate(rows, numbered.rows()), numbered, workers)));
        }
    }

    private static int[] order(ScatteredColumn all, List<SortKey> keys, boolean pack, Workers workers) {
        List<Vector> vectors = new ArrayList<>();
        for (SortKey key : keys) {
            vectors.add(all.field(key.column()).joined());
        }
        if (!pack) {
            return RadixSort.order(vectors, keys, workers);
        }
        // The first passes of the sort keep only one thread busy.
        Workers.Task<int[]> order = workers.submit(() -> RadixSort.order(vectors, keys, workers));
        try {
            all.packNarrowFields(workers);
            return order.join();
        } finally {
            order.discard();
        }
    }

    private static boolean isIdentity(int[] order) {
        for (int i = 0; i < order.length; i++) {
            if (order[i] != i) {
                return false;
            }
        }
        return true;
    }

    /** Finds each row's slice from a table of the slice at the start of every block of rows. */
    private static Picks locate(RowSpan all, int[] numbers) {
        List<Slice> slices = all.slices();
        int[] ends = new int[slices.size()];
        int[] shifts = new int[slices.size()];
        int[] blockSlices = new int[(all.rows() >>> BLOCK_BITS) + 1];
        for (int i = 0, block = 0, start = 0; i < ends.length; start = ends[i++]) {
            ends[i] = start + slices.get(i).size();
            shifts[i] = slices.get(i).from() - start;
            while (block < blockSlices.length && block << BLOCK_BITS < ends[i]) {
                blockSlices[block++] = i;
            }
        }
        int[] sources = new int[numbers.length];
        int[] rows = new int[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            int source = blockSlices[numbers[i] >>> BLOCK_BITS];
            while (numbers[i] >= ends[source]) {
                source++;
            }
            sources[i] = source;
            rows[i] = numbers[i] + shifts[source];
        }
        return new Picks(sources, rows);
    }
}
