package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Slice;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Splits a stream of rows into runs of known lengths, such as sorted partitions, and gives each to its writer. */
public final class RunSplitter implements Consumer<Slice> {
    private final long[] lengths;
    private final IntFunction<ParquetWriter> open;
    private final Consumer<ParquetWriter> end;
    private int run = -1;
    private long left;
    private @Nullable ParquetWriter writer;

    /**
     * Prepares for runs of these lengths, none zero.
     *
     * @param open gives the writer of a run
     * @param end is called when that writer has all rows of the run
     */
    public RunSplitter(long[] lengths, IntFunction<ParquetWriter> open, Consumer<ParquetWriter> end) {
        this.lengths = lengths;
        this.open = open;
        this.end = end;
    }

    @Override
    public void accept(Slice rows) {
        for (int from = rows.from(); from < rows.to(); ) {
            ParquetWriter target = writer;
            if (target == null) {
                target = open.apply(++run);
                left = lengths[run];
                target.expectRows(left);
            }
            int count = (int) Math.min((long) rows.to() - from, left);
            target.write(new Slice(rows.vector(), from, from + count));
            from += count;
            left -= count;
            writer = left == 0 ? null : target;
            if (left == 0) {
                end.accept(target);
            }
        }
    }
}
