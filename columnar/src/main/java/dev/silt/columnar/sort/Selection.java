package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.memory.Recycler;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a {@link RowStore}, in output order.
 *
 * @param rows their row numbers
 * @param runs their positions in the packed columns after a {@link Regrouping}, or null if the position of each is
 *     still its row number
 */
record Selection(int[] rows, @Nullable Runs runs) {
    /**
     * Runs of neighbouring places, which are read one after another and then put in order.
     *
     * @param places where each run starts in the columns
     * @param starts where each run starts among those that were read, and where the last ends
     * @param order each row's index among those that were read
     */
    record Runs(int[] places, int[] starts, int[] order) {
        int length(int run) {
            return starts[run + 1] - starts[run];
        }
    }

    private static final Recycler<Spare> SPARES = new Recycler<>(Spare::new);

    private static final class Spare {
        private long[] longs = new long[0];

        long[] longs(int length) {
            if (longs.length < length) {
                longs = new long[length];
            }
            return longs;
        }
    }

    static Selection of(int[] rows) {
        return new Selection(rows, null);
    }

    int size() {
        return rows.length;
    }

    long[] values(PackedLongs column) {
        long[] values = new long[size()];
        Spare spare = SPARES.take(size() >= Batch.TARGET_ROWS);
        read(column, values, 0, spare.longs(runs == null ? 0 : size()));
        SPARES.give(spare);
        return values;
    }

    /** The values of a column of dictionary ids. */
    int[] ids(PackedLongs column) {
        int[] ids = new int[size()];
        Spare spare = SPARES.take(size() >= Batch.TARGET_ROWS);
        long[] longs = spare.longs(2 * size());
        read(column, longs, size(), longs);
        Gather.narrow(longs, size(), size(), ids, 0);
        SPARES.give(spare);
        return ids;
    }

    private void read(PackedLongs column, long[] into, int at, long[] spare) {
        if (runs == null) {
            column.get(rows, 0, size(), into, at);
            return;
        }
        for (int run = 0; run < runs.places().length; run++) {
            column.unpack(runs.places()[run], runs.length(run), spare, runs.starts()[run]);
        }
        Gather.longs(spare, runs.order(), 0, size(), into, at);
    }

    long[] bits(long[] column) {
        if (runs == null) {
            return Gather.bits(column, rows, 0, size());
        }
        long[] bits = Bits.allSet(size());
        for (int run = 0; run < runs.places().length; run++) {
            int place = runs.places()[run];
            Bits.clearUnset(column, place, place + runs.length(run), bits, runs.starts()[run]);
        }
        return Gather.bits(bits, runs.order(), 0, size());
    }
}
