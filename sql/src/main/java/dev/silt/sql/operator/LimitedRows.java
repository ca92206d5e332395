package dev.silt.sql.operator;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/** OFFSET and LIMIT: skips a source's first rows, and then returns at most a number of them. */
public final class LimitedRows implements BatchSource {
    private final BatchSource input;
    private long toSkip;
    private long left;

    public LimitedRows(BatchSource input, long offset, long count) {
        this.input = input;
        toSkip = offset;
        left = count;
    }

    public boolean reachedLimit() {
        return left == 0;
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = left == 0 ? null : input.next();
        for (; batch != null && batch.size() <= toSkip; batch = input.next()) {
            toSkip -= batch.size();
        }
        if (batch == null) {
            return null;
        }
        int from = (int) toSkip;
        int taken = (int) Math.min(left, batch.size() - from);
        toSkip = 0;
        left -= taken;
        return Gather.range(batch, from, from + taken);
    }

    @Override
    public void close() {
        input.close();
    }
}
