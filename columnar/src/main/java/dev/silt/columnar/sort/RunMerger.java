package dev.silt.columnar.sort;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs in rounds. Each round takes from every run the rows that no unread row can precede. Unless those
 * are in order already it sorts them in memory, so that merging works a column at a time like the sort itself.
 */
final class RunMerger {
    private final List<SortKey> keys;
    private final int stepRows;
    private final List<Cursor> cursors = new ArrayList<>();

    private RunMerger(List<SpilledRows> runs, List<SortKey> keys, int stepRows) {
        this.keys = keys;
        this.stepRows = stepRows;
        for (SpilledRows run : runs) {
            cursors.add(new Cursor(run));
        }
    }

    /**
     * Passes the rows of all runs to {@code out} in order. Of equal rows, those of earlier runs come first.
     *
     * @param stepRows the most rows of a block to take at once. A block of mostly constant columns has very many
     *     rows, and its constants are expanded when they are mixed with the rows of other runs.
     */
    static void merge(
            StructType schema,
            List<SpilledRows> runs,
            List<SortKey> keys,
            int stepRows,
            long partBytes,
            Workers workers,
            Consumer<Slice> out) {
        RunMerger merger = new RunMerger(runs, keys, stepRows);
        while (true) {
            workers.checkCancelled();
            List<Cursor> low = merger.cursors.stream().filter(Cursor::isLow).toList();
            workers.forEach(low.size(), i -> low.get(i).refill());
            List<Slice> taken = merger.takeRound();
            if (taken.isEmpty()) {
                return;
            }
            if (merger.isInOrder(taken)) {
                taken.forEach(slice -> passOn(slice, partBytes, out));
                continue;
            }
            RowQueue joined = new RowQueue();
            taken.forEach(joined::add);
            RowSpan round = joined.take(Integer.MAX_VALUE, Long.MAX_VALUE);
            // Strings that were spilled without a dictionary were already found not to repeat, so do not try one again.
            StructVector first = (StructVector) round.slices().get(0).vector();
            RowStore rows = new RowStore(
                    schema,
                    column -> !(first.field(column) instanceof BytesVector bytes)
                            || bytes.dictionary() != null
                            || bytes.isConstant(),
                    workers);
            round.slices().forEach(rows::add);
            rows.sort(keys, partBytes, out);
        }
    }

    /** Whether sorted slices need no merging, as is usual where keys repeat or the input was nearly in order. */
    private boolean isInOrder(List<Slice> slices) {
        for (int i = 1; i < slices.size(); i++) {
            Slice before = slices.get(i - 1);
            Slice after = slices.get(i);
            if (new Row(before.vector(), before.to() - 1).compareTo(new Row(after.vector(), after.from())) > 0) {
                return false;
            }
        }
        return true;
    }

    private static void passOn(Slice rows, long partBytes, Consumer<Slice> out) {
        RowQueue left = new RowQueue();
        left.add(rows);
        while (left.rows() > 0) {
            left.take(Integer.MAX_VALUE, partBytes).slices().forEach(out);
        }
    }

    private List<Slice> takeRound() {
        Cursor limit = null;
        for (Cursor cursor : cursors) {
            if (cursor.hasMore() && (limit == null || cursor.lastRow().compareTo(limit.lastRow()) < 0)) {
                limit = cursor;
            }
        }
        Row bound = limit == null ? null : limit.lastRow();
        List<Slice> round = new ArrayList<>();
        boolean takeEqual = true;
        for (Cursor cursor : cursors) {
            cursor.takeUpTo(bound, takeEqual, round);
            takeEqual &= cursor != limit;
        }
        return round;
    }

    private final class Row implements Comparable<Row> {
        private final List<Vector> keyVectors = new ArrayList<>();
        private int row;

        Row(Vector batch, int row) {
            for (SortKey key : keys) {
                keyVectors.add(key.column().in(new Batch((StructVector) batch, null)));
            }
            this.row = row;
        }

        @Override
        public int compareTo(Row other) {
            return RadixSort.compare(keys, keyVectors, row, other.keyVectors, other.row);
        }
    }

    /** The next one or two blocks of a run. With two, every round takes about a block from each run. */
    private final class Cursor {
        private final SpilledRows run;
        private final Deque<Slice> blocks = new ArrayDeque<>();

        /** The rows of the last block that are not yet among {@link #blocks}. */
        private @Nullable Slice rest;

        Cursor(SpilledRows run) {
            this.run = run;
        }

        boolean isLow() {
            return hasMore() && (blocks.isEmpty() || (blocks.size() == 1 && !isLargeRow(blocks.getFirst())));
        }

        private static boolean isLargeRow(Slice block) {
            return block.size() == 1 && block.bytes() > HeapLimit.LARGE_ROW_BYTES;
        }

        boolean hasMore() {
            return rest != null || run.hasNext();
        }

        void refill() {
            while (isLow()) {
                Slice block = rest == null ? run.next() : rest;
                int end = block.from() + Math.min(block.size(), stepRows);
                blocks.add(new Slice(block.vector(), block.from(), end));
                rest = end == block.to() ? null : new Slice(block.vector(), end, block.to());
            }
        }

        Row lastRow() {
            return new Row(blocks.getLast().vector(), blocks.getLast().to() - 1);
        }

        void takeUpTo(@Nullable Row bound, boolean takeEqual, List<Slice> into) {
            while (!blocks.isEmpty()) {
                Slice block = blocks.removeFirst();
                int end = bound == null ? block.to() : firstPast(block, bound, takeEqual);
                if (end > block.from()) {
                    into.add(new Slice(block.vector(), block.from(), end));
                }
                if (end < block.to()) {
                    blocks.addFirst(new Slice(block.vector(), end, block.to()));
                    return;
                }
            }
        }

        private int firstPast(Slice block, Row bound, boolean takeEqual) {
            Row probe = new Row(block.vector(), 0);
            int low = block.from();
            int high = block.to();
            while (low < high) {
                probe.row = (low + high) >>> 1;
                if (probe.compareTo(bound) < (takeEqual ? 1 : 0)) {
                    low = probe.row + 1;
                } else {
                    high = probe.row;
                }
            }
            return low;
        }
    }
}
